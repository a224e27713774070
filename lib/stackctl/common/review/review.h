/* What the commands that review access share. The review itself is libstack's. */
#ifndef STACK_STACKCTL_COMMON_REVIEW_REVIEW_H
#define STACK_STACKCTL_COMMON_REVIEW_REVIEW_H

#include "stackctl/cli/cli.h"
#include "stackctl/common/review/side.h"

#include <stack/stack.h>

extern const cli_option review_options[];

/* Reads the files that the options name. The caller frees the result, which is NULL after an
 * error. */
stack_review_options *review_read_options(job_context *job, const cli_args *args);

/* Prints a review in the --format, and fails for what is over the ceiling, or what `fail_on` names.
 * That is "access", "any" or NULL. */
bool review_finish(job_context *job, const stack_review *review, const cli_args *args,
                   const char *fail_on);

typedef bool sides_reader(job_context *job, review_side sides[2], const cli_args *args);

/* A whole command that reviews configs. `read_sides` may leave the old one empty. */
bool review_configs(job_context *job, const cli_args *args, sides_reader *read_sides,
                    const char *fail_on);

#endif
