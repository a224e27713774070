/* Finding Terraform's own JSON, which holds secrets in clear, in a payload or a file. */
#ifndef STACK_STACKCTL_COMMON_TERRAFORM_RECOGNIZE_H
#define STACK_STACKCTL_COMMON_TERRAFORM_RECOGNIZE_H

#include "stackctl/common/job.h"
#include "util/base/json.h"

/* Whether this very value is a state, a plan, or a part of one that may hold a secret. */
bool terraform_is_own_object(stack__json value);

/* Fails if the text is such JSON, or holds some at any depth. `source` names it in the error.
 * `root` is the object that the text holds, or an absent value. Text that is not JSON passes. */
bool terraform_refuse_own_json(job_context *job, stack__text text, stack__json root,
                               const char *source);

#endif
