/* One stack_fetch_config or stack_phone_home in progress. */
#ifndef STACK_CALL_H
#define STACK_CALL_H

#include "stack/client.h"
#include "stack/request.h"
#include "util/base/texts.h"
#include "util/net/excerpt.h"

typedef struct stack__call {
    stack_client *client;
    const stack_request *request;
    stack__arena arena; /* Its `failed` stands for any allocation that had no way to report. */
    stack__failure failure;
    stack__texts secrets;
    int64_t deadline_ms;  /* On the clock, or STACK__FOREVER. */
    stack_config *config; /* Read before a report, or NULL. */
    bool was_turned_away; /* A route itself, and not a sign-in, has answered 401, 403 or 404. */
} stack__call;

/* Fails if the request or its client cannot be used. Close the call whatever the result. */
stack_status stack__call_open(stack__call *call, const stack_request *request);
/* Releases the call, and gives its outcome as a public function does. */
stack_status stack__call_close(stack__call *call, stack_error **error);

void stack__call_log(const stack__call *call, stack_log_level level, const char *format, ...)
    STACK__PRINTF(3, 4);

/* `limit_ms`, or the time until the call's deadline if that is less; 0 once it has passed. */
int64_t stack__call_time_left(const stack__call *call, int64_t limit_ms);
/* Fails the call because its deadline has passed. `when` follows "passed": "before X was sent". */
stack_status stack__call_expire(stack__call *call, const char *when, ...) STACK__PRINTF(2, 3);

/* Runs `attempt` until it succeeds, fails for good or has used up its retries or its time. */
typedef stack_status stack__call_attempt(stack__call *call, void *context);
stack_status stack__call_retry(stack__call *call, stack__call_attempt *attempt, void *context);

/* Keeps `secret`, which may be NULL and must outlast the call, out of every later excerpt.
 * If memory runs out, excerpts are empty from then on. */
void stack__excerpt_add_secret(stack__call *call, const char *secret);

/* Readies `secrets` for excerpts of any parts of `source`. It gets those given to
 * stack__excerpt_add_secret, and the values that the request reports or sends as headers. */
void stack__excerpt_gather(stack__redactor *secrets, stack__call *call, stack__text source);

/* The start of text that someone else wrote, on one line and without those secrets. */
void stack__excerpt_write(char out[STACK__EXCERPT_SIZE], stack__call *call, const char *text,
                          size_t length);

#endif
