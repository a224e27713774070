/* The top-level commands, one to a folder. */
#ifndef STACK_STACKCTL_COMMANDS_H
#define STACK_STACKCTL_COMMANDS_H

#include "stackctl/cli/cli.h"

extern const cli_command access_command;
extern const cli_command changes_command;
extern const cli_command check_command;
extern const cli_command completion_command;
extern const cli_command config_command;
extern const cli_command diff_command;
extern const cli_command man_command;
extern const cli_command phone_home_command;
extern const cli_command reports_command;
extern const cli_command serve_command;

/* Groups. */
extern const cli_command provider_command;
extern const cli_command registry_command;

#endif
