/* Trying again after a passing failure. */
#ifndef STACK_UTIL_NET_RETRY_H
#define STACK_UTIL_NET_RETRY_H

#include "util/os/wait.h"

typedef struct stack__retry {
    int64_t max_retries; /* An attempt may raise it. */
    int64_t deadline_ms; /* No attempt is planned for then or later. It may be STACK__FOREVER. */
    int cancel_fd;
    /* Makes one attempt. True if another should follow, no sooner than `*retry_after_ms`. */
    bool (*attempt)(void *context, int64_t *retry_after_ms);
    /* Logs the failure, and after it the sentence `plan`, which says when the next attempt is. */
    void (*announce)(void *context, const char *plan);
    void *context;

    /* Set by stack__retry_run. */
    bool cancelled;
    bool out_of_time; /* The deadline left no room for the next attempt. */
    char gave_up[48]; /* A space and a sentence, if retries were made and used up. */
} stack__retry;

/* Makes attempts, with growing waits between them, until one wants no other. */
void stack__retry_run(stack__retry *retry);

#endif
