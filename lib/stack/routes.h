/* The control plane's routes. Only routes.c tells the two generations apart, and only it decides
 * where a token may go. */
#ifndef STACK_ROUTES_H
#define STACK_ROUTES_H

#include "stack/http/http.h"

/* Whether the control plane takes a report's "inputs" key as the install's inputs. */
bool stack__route_takes_inputs(const stack_request *request);
/* Whether a report lands on the install's newest version, and not on one that it names. */
bool stack__route_lands_on_newest(const stack_request *request);

/* Reads the config into the call, for the check of stale reports. If the credential may not read
 * it, that is a success without a config. */
stack_status stack__route_read_if_allowed(stack__call *call);

/* Fills in all of `post` but its body. */
stack_status stack__route_address_report(stack__http_request *post, stack__call *call);
stack_status stack__route_send_report(stack__call *call, const stack__http_request *post);

#endif
