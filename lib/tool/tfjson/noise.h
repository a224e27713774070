/* Text that other programs mix into Terraform's JSON. */
#ifndef STACK_TOOL_TFJSON_NOISE_H
#define STACK_TOOL_TFJSON_NOISE_H

#include "tool/common/job.h"

/* For text that could not be read at `fault`. Fails the job, with the cause and the way out, if
 * that line or else another is of a kind that we know. */
bool stack__tf_check_noise(stack__job *job, const char *text, const char *end, const char *fault);

#endif
