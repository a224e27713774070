/* Turning the formats of `stackctl config` that are not JSON into JSON. A NUL follows the text.
 * Errors call it "it", and quote none of it. */
#ifndef STACK_TOOL_DIFF_PRINTED_H
#define STACK_TOOL_DIFF_PRINTED_H

#include "tool/common/job.h"

/* Whether some line can only be of --format pairs. */
bool stack__is_pairs(stack__text text);
bool stack__pairs_to_json(stack__job *job, stack__text *json, stack__text text);

/* Whether it starts with an assignment, as --format tfvars does. */
bool stack__is_hcl(stack__text text);
bool stack__hcl_to_json(stack__job *job, stack__text *json, stack__text text);

/* Passes white space and HCL's comments. */
const char *stack__hcl_skip(const char *at);

#endif
