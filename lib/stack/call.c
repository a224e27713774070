/* What every call does: opening and closing, logging and retrying. */
#include "stack/call.h"

#include "util/base/utf8.h"
#include "util/net/retry.h"
#include "util/os/clock.h"

#include <stdio.h>
#include <string.h>

stack_status stack__call_open(stack__call *call, const stack_request *request)
{
    *call = (stack__call){.client = request ? request->client : NULL, .request = request};
    /* A NULL handle is a constructor's, which ran out of memory. */
    if (!request || !request->client)
        return stack__failure_no_memory(&call->failure);
    if (stack__client_check(call->client, &call->failure) != STACK_OK)
        return call->failure.status;
    int64_t now = stack__clock_now_ms();
    call->deadline_ms =
        request->deadline_ms < STACK__FOREVER - now ? now + request->deadline_ms : STACK__FOREVER;
    call->failure = request->failure;
    stack__excerpt_add_secret(call, request->phone_home_id);
    stack__excerpt_add_secret(call, call->client->base.password);
    return call->failure.status;
}

stack_status stack__call_close(stack__call *call, stack_error **error)
{
    stack_status status = stack__failure_export(&call->failure, error);
    stack_config_free(call->config);
    stack__arena_free(&call->arena);
    return status;
}

void stack__call_log(const stack__call *call, stack_log_level level, const char *format, ...)
{
    if (!call->client->log)
        return;
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    stack__buffer printable = {0};
    if (stack__utf8_append_printable(&printable, line, strlen(line)))
        call->client->log(call->client->log_context, level, stack__buffer_text(&printable));
    stack__buffer_free(&printable);
}

int64_t stack__call_time_left(const stack__call *call, int64_t limit_ms)
{
    int64_t left = call->deadline_ms - stack__clock_now_ms();
    return left < 0 ? 0 : left < limit_ms ? left : limit_ms;
}

stack_status stack__call_expire(stack__call *call, const char *when, ...)
{
    char moment[1024];
    va_list arguments;
    va_start(arguments, when);
    vsnprintf(moment, sizeof moment, when, arguments);
    va_end(arguments);
    stack__failure_set(&call->failure, STACK_ERROR_TIMEOUT, "deadline_ms",
                       "The deadline of %lld ms passed %s. Try again, or allow more time.",
                       (long long)call->request->deadline_ms, moment);
    call->failure.given_up = call->failure.out_of_time = true;
    return STACK_ERROR_TIMEOUT;
}

typedef struct retried {
    stack__call *call;
    stack__call_attempt *attempt;
    void *context;
} retried;

static bool attempt_once(void *context, int64_t *retry_after_ms)
{
    const retried *work = context;
    stack__failure *failure = &work->call->failure;
    *failure = (stack__failure){0};
    bool failed = work->attempt(work->call, work->context) != STACK_OK;
    *retry_after_ms = failure->retry_after_ms;
    return failed && failure->transient;
}

static void announce_retry(void *context, const char *plan)
{
    const stack__call *call = ((const retried *)context)->call;
    stack__buffer trace = {0};
    stack__failure_write_trace(&trace, &call->failure);
    stack__call_log(call, STACK_LOG_WARNING, "%s%s %s", call->failure.message,
                    stack__buffer_text(&trace), plan);
    stack__buffer_free(&trace);
}

stack_status stack__call_retry(stack__call *call, stack__call_attempt *attempt, void *context)
{
    stack__retry retry = {.max_retries = call->client->max_retries,
                          .deadline_ms = call->deadline_ms,
                          .cancel_fd = call->request->cancel_fd,
                          .attempt = attempt_once,
                          .announce = announce_retry,
                          .context = &(retried){call, attempt, context}};
    stack__retry_run(&retry);
    if (retry.cancelled)
        return stack__failure_cancelled(&call->failure);
    stack__failure_append(&call->failure, "%s", retry.gave_up);
    if (retry.out_of_time) {
        stack__failure_append(&call->failure, " The deadline left no time for another attempt.");
        call->failure.out_of_time = true;
    }
    call->failure.given_up |= call->failure.transient;
    /* So that a retry loop around this one does not start it over. */
    call->failure.transient = false;
    return call->failure.status;
}
