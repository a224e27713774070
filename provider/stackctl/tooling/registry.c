#include "commands.h"

static const cli_command *const commands[] = {NULL};

const cli_command registry_command = {
    .name = "registry",
    .summary = "Work with a registry",
    .commands = commands,
};
