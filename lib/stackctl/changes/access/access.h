/* What a plan's own IAM resources grant, through libstack's comparison. */
#ifndef STACK_STACKCTL_CHANGES_ACCESS_ACCESS_H
#define STACK_STACKCTL_CHANGES_ACCESS_ACCESS_H

#include "stackctl/common/strings.h"
#include "util/base/json.h"

#include <stack/stack.h>

/* `plan` is the output of `show -json PLAN`, and `notes` say what that leaves out. The caller frees
 * the result, which is NULL after an error. */
stack_review *plan_review_access(job_context *job, stack__json plan, string_list notes,
                                 const stack_review_options *options);

#endif
