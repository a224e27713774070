/* The commands under `stackctl provider`, one to a folder. */
#ifndef STACK_STACKCTL_PROVIDER_COMMANDS_H
#define STACK_STACKCTL_PROVIDER_COMMANDS_H

#include "stackctl/cli/cli.h"

extern const cli_command provider_new_command, provider_install_command, provider_docs_command,
    provider_release_command;

/* What `install` and `release` share. */
extern const cli_option executable_operands[];
#define PROVIDER_VERSION_OPTION                                                                  \
    {                                                                                            \
        .name = "provider-version", .value = "VERSION",                                          \
        .help = "The provider's version. Without it, the one in the executable's name, or else " \
                "the one that it prints for -version."                                           \
    }

#endif
