/* What every call does: opening and closing, logging and retrying. */
#include "stack/call.h"

#include "util/base/utf8.h"
#include "util/os/random.h"
#include "util/os/wait.h"

#include <stdio.h>
#include <string.h>

enum {
    FIRST_WAIT_MS = 500,
    LONGEST_WAIT_MS = 8000
};

stack_status stack__call_open(stack__call *call, const stack_request *request)
{
    *call = (stack__call){.client = request ? request->client : NULL, .request = request};
    /* A NULL handle is a constructor's, which ran out of memory. */
    if (!request || !request->client)
        return stack__failure_no_memory(&call->failure);
    if (stack__client_check(call->client, &call->failure) != STACK_OK)
        return call->failure.status;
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

static int64_t backoff_ms(int64_t retries_so_far)
{
    int64_t wait = FIRST_WAIT_MS;
    while (retries_so_far-- > 0 && wait < LONGEST_WAIT_MS)
        wait *= 2;
    return stack__random_jitter(wait);
}

stack_status stack__call_retry(stack__call *call, stack__call_attempt *attempt, void *context)
{
    stack__failure *failure = &call->failure;
    int cancel_fd = call->request->cancel_fd;
    for (int64_t retries = 0; !stack__cancel_is_requested(cancel_fd); retries++) {
        *failure = (stack__failure){0};
        if (attempt(call, context) == STACK_OK || !failure->transient)
            return failure->status;
        if (retries == call->client->max_retries) {
            if (retries > 0)
                stack__failure_append(failure, " Gave up after %d attempts.", (int)retries + 1);
            /* So that a retry loop around this one does not start it over. */
            failure->transient = false;
            return failure->status;
        }
        int64_t wait = backoff_ms(retries);
        if (wait < failure->retry_after_ms)
            wait = failure->retry_after_ms;
        stack__buffer trace = {0};
        stack__failure_write_trace(&trace, failure);
        stack__call_log(call, STACK_LOG_WARNING, "%s%s Retrying in %d ms (attempt %d of %d).",
                        failure->message, stack__buffer_text(&trace), (int)wait, (int)retries + 2,
                        (int)call->client->max_retries + 1);
        stack__buffer_free(&trace);
        stack__wait_readable(cancel_fd, wait);
    }
    return stack__failure_cancelled(failure);
}
