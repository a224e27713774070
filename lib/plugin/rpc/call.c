#include "plugin/rpc/call.h"

#include <stdlib.h>

enum {
    GROWTH = 8
};

stack__rpc_call *stack__rpc_call_new(const stack__rpc_service *service)
{
    stack__rpc_call *call = malloc(sizeof *call);
    if (!call)
        return NULL;
    *call = (stack__rpc_call){
        .service = service, .reply = {.limit = INT32_MAX}, .cancellation = STACK__NO_EVENT};
    if (!(call->lock = stack__monitor_new())) {
        free(call);
        return NULL;
    }
    return call;
}

void stack__rpc_call_free(stack__rpc_call *call)
{
    stack__buffer_free(&call->request);
    stack__buffer_free(&call->reply);
    stack__event_close(&call->cancellation);
    stack__monitor_free(call->lock);
    free(call);
}

bool stack__rpc_call_fail(stack__rpc_call *call, stack__rpc_status status, const char *problem)
{
    call->status = status;
    call->problem = problem;
    stack__buffer_free(&call->request);
    stack__buffer_free(&call->reply);
    return false;
}

static bool read_prefix(stack__rpc_call *call)
{
    if (call->prefix[0] != 0)
        return stack__rpc_call_fail(call, STACK__RPC_UNIMPLEMENTED,
                                    "compressed requests are not supported");
    for (int i = 1; i < STACK__RPC_PREFIX_SIZE; i++)
        call->claimed_length = call->claimed_length << 8 | call->prefix[i];
    if (call->claimed_length > STACK__RPC_MAX_MESSAGE)
        return stack__rpc_call_fail(call, STACK__RPC_RESOURCE_EXHAUSTED,
                                    "the request is larger than the limit of 256 MiB");
    call->request.limit = call->claimed_length;
    return true;
}

/* Grows in long steps, to spare copies, but never far ahead of the bytes that have come. */
static bool append_request(stack__rpc_call *call, const uint8_t *bytes, size_t length)
{
    stack__buffer *request = &call->request;
    size_t received = request->length + length;
    if (received >= request->capacity) {
        size_t wanted =
            received > call->claimed_length / GROWTH ? call->claimed_length : received * GROWTH;
        stack__buffer_reserve(request, wanted - request->length);
    }
    return stack__buffer_append(request, bytes, length);
}

bool stack__rpc_call_receive(stack__rpc_call *call, const uint8_t *bytes, size_t length)
{
    for (; length && call->prefix_length < STACK__RPC_PREFIX_SIZE; length--) {
        call->prefix[call->prefix_length++] = *bytes++;
        if (call->prefix_length == STACK__RPC_PREFIX_SIZE && !read_prefix(call))
            return false;
    }
    if (length > call->claimed_length - call->request.length)
        return stack__rpc_call_fail(call, STACK__RPC_INVALID_ARGUMENT,
                                    "the request holds more than one message");
    if (length && !append_request(call, bytes, length))
        return stack__rpc_call_fail(call, STACK__RPC_RESOURCE_EXHAUSTED,
                                    "the provider has no memory for the request");
    return true;
}

bool stack__rpc_call_end_request(stack__rpc_call *call)
{
    if (call->prefix_length < STACK__RPC_PREFIX_SIZE || call->request.length < call->claimed_length)
        return stack__rpc_call_fail(call, STACK__RPC_INVALID_ARGUMENT,
                                    "the request ends before its message does");
    return true;
}

static const char *explain(stack__rpc_status status)
{
    switch (status) {
    case STACK__RPC_INVALID_ARGUMENT:
        return "the request is not a valid message for this method";
    case STACK__RPC_RESOURCE_EXHAUSTED:
        return "the provider ran out of memory";
    default:
        return "the provider could not answer the request";
    }
}

void stack__rpc_call_run(stack__rpc_call *call)
{
    stack__rpc_status status =
        call->service->handle(call->session, call->method, call, &call->request, &call->reply);
    stack__buffer_free(&call->request);
    if (call->reply.too_large)
        stack__rpc_call_fail(call, STACK__RPC_RESOURCE_EXHAUSTED,
                             "the reply is larger than the limit of 2 GiB");
    else if (call->reply.failed)
        stack__rpc_call_fail(call, STACK__RPC_RESOURCE_EXHAUSTED,
                             explain(STACK__RPC_RESOURCE_EXHAUSTED));
    else if (status != STACK__RPC_OK)
        stack__rpc_call_fail(call, status, explain(status));
}

void stack__rpc_call_cancel(stack__rpc_call *call)
{
    stack__monitor_enter(call->lock);
    if (!call->cancelled && call->cancellation.fd >= 0)
        stack__event_raise(&call->cancellation);
    call->cancelled = true;
    stack__monitor_leave(call->lock);
}

int stack__rpc_cancel_fd(stack__rpc_call *call)
{
    stack__monitor_enter(call->lock);
    if (call->cancellation.fd < 0 && stack__event_open(&call->cancellation) && call->cancelled)
        stack__event_raise(&call->cancellation);
    int fd = call->cancellation.fd;
    stack__monitor_leave(call->lock);
    return fd;
}

size_t stack__rpc_call_unsent(const stack__rpc_call *call)
{
    return STACK__RPC_PREFIX_SIZE + call->reply.length - call->sent;
}

bool stack__rpc_call_send(stack__rpc_call *call, stack__buffer *out, size_t length)
{
    size_t total = call->reply.length;
    const uint8_t prefix[] = {0, (uint8_t)(total >> 24), (uint8_t)(total >> 16),
                              (uint8_t)(total >> 8), (uint8_t)total};
    if (call->sent < sizeof prefix) {
        size_t part = sizeof prefix - call->sent < length ? sizeof prefix - call->sent : length;
        stack__buffer_append(out, prefix + call->sent, part);
        call->sent += part;
        length -= part;
    }
    if (length)
        stack__buffer_append(out, call->reply.data + (call->sent - sizeof prefix), length);
    call->sent += length;
    return !out->failed;
}
