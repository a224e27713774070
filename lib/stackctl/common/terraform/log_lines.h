/* Text that other programs mix into Terraform's JSON. */
#ifndef STACK_STACKCTL_COMMON_TERRAFORM_LOG_LINES_H
#define STACK_STACKCTL_COMMON_TERRAFORM_LOG_LINES_H

#include "stackctl/common/job.h"

/* For text that could not be read at `bad_byte`. Fails the job, with the cause and the way out, if
 * that line or else another is of a kind that we know. */
bool terraform_check_log_lines(job_context *job, const char *text, const char *end,
                               const char *bad_byte);

#endif
