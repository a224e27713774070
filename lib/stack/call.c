/* What every call does: opening and closing, logging and retrying. */
#include "stack/call.h"

#include "util/base/utf8.h"
#include "util/os/clock.h"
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
        return stack__fail_memory(&call->fault);
    if (stack__client_check(call->client, &call->fault) != STACK_OK)
        return call->fault.status;
    call->fault = request->fault;
    stack__hide(call, request->phone_home_id);
    stack__hide(call, call->client->base.password);
    return call->fault.status;
}

stack_status stack__call_close(stack__call *call, stack_error **error)
{
    stack_status status = stack__fault_export(&call->fault, error);
    stack_config_free(call->config);
    stack__arena_free(&call->arena);
    return status;
}

void stack__log(const stack__call *call, stack_log_level level, const char *format, ...)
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

/* Between half and all of a doubling wait, so that callers who failed together spread out. */
static int64_t backoff_ms(int64_t retries_so_far)
{
    int64_t wait = FIRST_WAIT_MS;
    while (retries_so_far-- > 0 && wait < LONGEST_WAIT_MS)
        wait *= 2;
    uint16_t chance;
    if (!stack__random(&chance, sizeof chance))
        chance = (uint16_t)stack__now_ms();
    return wait / 2 + chance % (wait / 2 + 1);
}

stack_status stack__retry(stack__call *call, stack__attempt *attempt, void *context)
{
    stack__fault *fault = &call->fault;
    int cancel_fd = call->request->cancel_fd;
    for (int64_t retries = 0; !stack__is_cancelled(cancel_fd); retries++) {
        *fault = (stack__fault){0};
        if (attempt(call, context) == STACK_OK || !fault->transient)
            return fault->status;
        if (retries == call->client->max_retries) {
            if (retries > 0)
                stack__fault_append(fault, " Gave up after %d attempts.", (int)retries + 1);
            /* So that a retry loop around this one does not start it over. */
            fault->transient = false;
            return fault->status;
        }
        int64_t wait = backoff_ms(retries);
        if (wait < fault->retry_after_ms)
            wait = fault->retry_after_ms;
        stack__buffer trace = {0};
        stack__fault_write_trace(&trace, fault);
        stack__log(call, STACK_LOG_WARNING, "%s%s Retrying in %d ms (attempt %d of %d).",
                   fault->message, stack__buffer_text(&trace), (int)wait, (int)retries + 2,
                   (int)call->client->max_retries + 1);
        stack__buffer_free(&trace);
        stack__wait_readable(cancel_fd, wait);
    }
    return stack__fail_cancelled(fault);
}
