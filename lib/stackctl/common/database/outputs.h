/* A report's members as the hosted control plane stores them, which is as strings, and reads them
 * back. */
#ifndef STACK_STACKCTL_COMMON_DATABASE_OUTPUTS_H
#define STACK_STACKCTL_COMMON_DATABASE_OUTPUTS_H

#include "stackctl/common/job.h"
#include "util/base/json.h"

/* A JSON object of strings, in order of name. */
stack__text outputs_of(job_context *job, stack__json body, int generation);

/* The member with this name, else one whose name differs only in case, else an absent value. */
stack__json output_get(stack__json body, const char *name);

/* The object of strings and nulls that `value` is, or holds as JSON text; else an absent value. */
stack__json output_as_map(job_context *job, stack__json value);

#endif
