/* Version constraints, in the form in which a lock file records them. */
#ifndef STACK_STACKCTL_COMMON_CONSTRAINTS_H
#define STACK_STACKCTL_COMMON_CONSTRAINTS_H

#include "stackctl/common/job.h"

/* Whether Terraform could select `version`, a valid one, under "~> 1.2, != 1.3.0" and the like, or
 * under "". False for constraints that are not understood. */
bool constraints_allow(job_context *job, const char *constraints, const char *version);

/* Whether `a` comes after `b` in the order of semantic versions. Both are valid. */
bool version_is_later(const char *a, const char *b);

#endif
