/* The JSON object that a caller reports. */
#ifndef STACK_REPORT_PAYLOAD_H
#define STACK_REPORT_PAYLOAD_H

#include "stack/failure.h"

/* Leaves `payload` absent if there are no bytes. */
stack_status stack__payload_parse(stack__json *payload, const char *json, size_t length,
                                  stack__failure *failure);

stack_status stack__payload_fail_too_large(stack__failure *failure);

/* Whether the control plane would read the array back, once it is joined by commas. */
bool stack__payload_can_join(stack__json array);
/* Fails, and names the keys, if an array directly under a key cannot be joined. */
stack_status stack__payload_check_arrays(stack__json payload, stack__failure *failure);

#endif
