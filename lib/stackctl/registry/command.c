#include "stackctl/commands.h"
#include "stackctl/registry/commands.h"

const cli_option registry_options[] = {
    {.name = "registry",
     .value = "DIR",
     .help = "The registry's folder.",
     .flags = CLI_REQUIRED | CLI_FOLDER},
    {0},
};

static const cli_command *const commands[] = {&registry_publish_command, &registry_serve_command,
                                              NULL};

const cli_command registry_command = {
    .name = "registry",
    .summary = "Publish and serve providers and modules for a closed network",
    .commands = commands,
};
