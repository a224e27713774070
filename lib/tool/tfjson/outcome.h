/* Whether a stream's last run bears a report out. */
#ifndef STACK_TOOL_TFJSON_OUTCOME_H
#define STACK_TOOL_TFJSON_OUTCOME_H

#include "tool/tfjson/document.h"

/* Fails unless the run finished, covered the whole stack, and left it gone or in place as the
 * report says. */
bool stack__tf_check_outcome(stack__job *job, const stack__tf_document *document, bool is_delete);

#endif
