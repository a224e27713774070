/* One report: the caller's payload, and what is ours to add to it. */
#ifndef STACK_REPORT_REPORT_H
#define STACK_REPORT_REPORT_H

#include "stack/call.h"

/* It borrows from its request, and from the arena that it was made in. */
typedef struct stack__report {
    const stack_request *request;
    stack_report kind;
    stack__inputs outputs;        /* Those that were set by name. */
    stack__inputs inputs;         /* Those that were added, or else the payload's "inputs". */
    stack__inputs install_inputs; /* The payload's key of that name, which sets inputs too. */
} stack__report;

/* Finds every input that the request gives, acknowledged or not. False when memory runs out. */
bool stack__report_gather(stack__report *report, stack__arena *arena, const stack_request *request);

/* Fails if the request does not describe a report that can be sent. */
stack_status stack__report_make(stack__report *report, stack__arena *arena,
                                const stack_request *request, stack_report kind,
                                stack__failure *failure);

/* Writes the body into an empty buffer. */
stack_status stack__report_write(stack__buffer *body, const stack__report *report,
                                 stack__failure *failure);

/* Fails if the request has the stamp of another install's config. */
stack_status stack__report_check_stamp(const stack_request *request, stack__failure *failure);
/* Whether any config could make a Create or an Update stale. */
bool stack__report_may_be_stale(const stack__report *report);
/* Fails the call if the report is stale. Otherwise it takes out the inputs that must not be sent
 * again. */
stack_status stack__report_refuse_stale(stack__call *call, stack__report *report,
                                        const stack_config *config);

#endif
