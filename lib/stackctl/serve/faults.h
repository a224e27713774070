/* Failures that the user has asked for. Threads may share a list. */
#ifndef STACK_STACKCTL_SERVE_FAULTS_H
#define STACK_STACKCTL_SERVE_FAULTS_H

#include "stackctl/common/strings.h"

#include <stdint.h>

/* One of these is set, or none where the request is to go well. */
typedef struct fault_effect {
    unsigned status; /* The request is refused with this, and not carried out. */
    int64_t delay_ms;
    bool loses_answer;
} fault_effect;

typedef struct fault_list fault_list;

/* Each text is ROUTE:EFFECT[:N]. The result is the job's. */
fault_list *faults_parse(job_context *job, const string_list *texts);

/* Counts one request to "config", "report" or "oidc". */
fault_effect faults_next(fault_list *faults, const char *route);

#endif
