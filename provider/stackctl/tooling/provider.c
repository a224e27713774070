#include "commands.h"

static const cli_command *const commands[] = {NULL};

const cli_command provider_command = {
    .name = "provider",
    .summary = "Work with a provider",
    .commands = commands,
};
