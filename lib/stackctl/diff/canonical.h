/* One spelling for JSON whose meaning we do not know. */
#ifndef STACK_STACKCTL_DIFF_CANONICAL_H
#define STACK_STACKCTL_DIFF_CANONICAL_H

#include "stackctl/common/job.h"
#include "util/base/json.h"

/* Without spaces or needless escapes, and with sorted keys; repeated keys keep their order. With
 * `lists_are_sets`, as in an IAM policy, lists are sorted and a list of one string is the string.
 */
stack__text canonical_json(job_context *job, stack__json value, bool lists_are_sets);

#endif
