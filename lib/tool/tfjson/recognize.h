/* Finding Terraform's own JSON, which holds secrets in clear, in what was given as a payload. */
#ifndef STACK_TOOL_TFJSON_RECOGNIZE_H
#define STACK_TOOL_TFJSON_RECOGNIZE_H

#include "tool/common/job.h"

/* Fails if the text is such JSON, or holds some at any depth. `source` names it in the error. Text
 * that is not JSON passes. */
bool stack__tf_refuse_own_json(stack__job *job, stack__text text, const char *source);

#endif
