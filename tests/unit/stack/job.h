/* A read of the config, and perhaps a report, by the fixture's client on another thread. */
#ifndef TESTS_STACK_JOB_H
#define TESTS_STACK_JOB_H

#include "util/os/thread.h"

#include <stack/stack.h>

typedef struct job {
    stack__thread *thread;
    const char *install_id;
    int cancel[2];
    bool reports;
    stack_status status;
} job;

void job_start(job *self, const char *install_id, bool reports);
stack_status job_finish(job *self);
void assert_cancels(job *self);

#endif
