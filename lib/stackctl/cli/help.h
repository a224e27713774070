/* The table of commands as text for people. */
#ifndef STACK_STACKCTL_CLI_HELP_H
#define STACK_STACKCTL_CLI_HELP_H

#include "stackctl/cli/cli.h"
#include "util/base/buffer.h"

#include <stdio.h>

void help_print(FILE *out, const cli_command *command, const char *path);

/* What --help and the man page share. */

/* What follows the command's path in its usage line. */
void help_synopsis(stack__buffer *out, const cli_command *command);
/* "--format FORMAT", or an operand's name. */
void help_label(stack__buffer *out, const cli_option *option, bool is_operand);
/* The option's help, then its choices, variable and default. */
void help_describe(stack__buffer *out, const cli_option *option);

typedef struct help_exit_status {
    const char *code, *meaning;
} help_exit_status;

/* Ends with {0}. */
extern const help_exit_status help_exit_statuses[];

#endif
