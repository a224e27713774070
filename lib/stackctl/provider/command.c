#include "stackctl/commands.h"
#include "stackctl/provider/commands.h"

const cli_option executable_operands[] = {
    {.name = "EXECUTABLE",
     .help = "The built provider, once for each platform. Write OS_ARCH=PATH where the file's "
             "header does not tell the platform.",
     .flags = CLI_REQUIRED | CLI_REPEATED | CLI_FILE},
    {0},
};

static const cli_command *const commands[] = {&provider_new_command, &provider_install_command,
                                              &provider_docs_command, &provider_release_command,
                                              NULL};

const cli_command provider_command = {
    .name = "provider",
    .summary = "Start, install, document and release a provider",
    .commands = commands,
};
