/* A config as text for other programs to read. */
#ifndef STACK_STACKCTL_CONFIG_FORMATS_H
#define STACK_STACKCTL_CONFIG_FORMATS_H

#include "stackctl/common/config.h"

#include <stack/stack.h>

typedef struct config_text {
    job_context *job;
    const stack_config *config; /* All that it holds is written, so it may need redacting. */
    stack__buffer out;          /* What the functions below append to. */
} config_text;

/* One variable for each top-level field. Withheld text is null. */
void config_write_tfvars(config_text *self);

/* A mock_data block that both Terraform and OpenTofu take. What one refuses is in a comment. */
void config_write_tfmock(config_text *self);

/* A `path = value` line for each pair. */
void config_write_pairs(config_text *self);

typedef enum shell_dialect {
    SHELL_POSIX,     /* export NAME='value' */
    SHELL_POWERSHELL /* $env:NAME = "value" */
} shell_dialect;

/* Sets a variable for each scalar that is not withheld. Fails for a config that variables cannot
 * carry. */
bool config_write_env(config_text *self, shell_dialect shell, const char *prefix);

/* Says how many values a redacted config lacks, and which have a gap. */
void config_note_withheld(job_context *job, const stack_config *config, bool can_be_shown);

/* Says why every input is withheld, if that is so. */
void config_note_unnamed_inputs(job_context *job, const stack_config *config);

#endif
