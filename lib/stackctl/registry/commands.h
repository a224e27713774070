/* The commands under `stackctl registry`, one to a folder. */
#ifndef STACK_STACKCTL_REGISTRY_COMMANDS_H
#define STACK_STACKCTL_REGISTRY_COMMANDS_H

#include "stackctl/cli/cli.h"

extern const cli_command registry_publish_command, registry_serve_command;

extern const cli_option registry_options[];

#endif
