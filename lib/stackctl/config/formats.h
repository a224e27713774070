/* A config as text for other programs to read. */
#ifndef STACK_STACKCTL_CONFIG_FORMATS_H
#define STACK_STACKCTL_CONFIG_FORMATS_H

#include "stackctl/common/config.h"

#include <stack/stack.h>

typedef struct stack__config_text {
    stack__job *job;
    const stack_config *config; /* All that it holds is written, so it may need redacting. */
    stack__buffer out;          /* What the functions below append to. */
} stack__config_text;

/* One variable for each top-level field. Withheld text is null. */
void stack__config_write_tfvars(stack__config_text *self);

/* A mock_data block that both Terraform and OpenTofu take. What one refuses is in a comment. */
void stack__config_write_tfmock(stack__config_text *self);

/* A `path = value` line for each pair. */
void stack__config_write_pairs(stack__config_text *self);

typedef enum stack__shell {
    STACK__SHELL_POSIX,     /* export NAME='value' */
    STACK__SHELL_POWERSHELL /* $env:NAME = "value" */
} stack__shell;

/* Sets a variable for each scalar that is not withheld. Fails for a config that variables cannot
 * carry. */
bool stack__config_write_env(stack__config_text *self, stack__shell shell, const char *prefix);

/* Says how many values a redacted config lacks, and which have a gap. */
void stack__config_note_withheld(stack__job *job, const stack_config *config, bool can_be_shown);

/* Says why every input is withheld, if that is so. */
void stack__config_note_unnamed_inputs(stack__job *job, const stack_config *config);

#endif
