/* Failures that the user has asked for. Threads may share a list. */
#ifndef STACK_STACKCTL_SERVE_FAULTS_H
#define STACK_STACKCTL_SERVE_FAULTS_H

#include "stackctl/common/strings.h"

#include <stdint.h>

/* One of these is set, or none where the request is to go well. */
typedef struct stack__mishap {
    unsigned status; /* The request is refused with this, and not carried out. */
    int64_t delay_ms;
    bool loses_answer;
} stack__mishap;

typedef struct stack__faults stack__faults;

/* Each text is ROUTE:EFFECT[:N]. The result is the job's. */
stack__faults *stack__faults_parse(stack__job *job, const stack__strings *texts);

/* Counts one request to "config", "report" or "oidc". */
stack__mishap stack__faults_next(stack__faults *faults, const char *route);

#endif
