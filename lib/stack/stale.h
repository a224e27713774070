/* Whether a generation 2 report was made for a state of the install that has since passed. */
#ifndef STACK_STALE_H
#define STACK_STALE_H

#include "stack/call.h"

/* Whether any config could make a report with these inputs stale. */
bool stack__may_be_stale(const stack_request *request, const stack__inputs *inputs);

/* Fails the call if the report is stale. Otherwise it takes out of `inputs` those that must not be
 * sent again. */
stack_status stack__refuse_stale(stack__call *call, stack__inputs *inputs,
                                 const stack_config *config);

#endif
