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
    stack__buffer_free(&call->batch);
    stack__buffer_free(&call->queued);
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

static void write_prefix(uint8_t prefix[STACK__RPC_PREFIX_SIZE], size_t length)
{
    prefix[0] = 0;
    for (int i = STACK__RPC_PREFIX_SIZE - 1; i > 0; i--, length >>= 8)
        prefix[i] = (uint8_t)length;
}

/* Needs the lock. The queue never holds part of a message. */
static bool enqueue(stack__rpc_call *call, const stack__buffer *message)
{
    uint8_t prefix[STACK__RPC_PREFIX_SIZE];
    write_prefix(prefix, message->length);
    call->queued.failed |= message->failed || message->length > INT32_MAX;
    return stack__buffer_reserve(&call->queued, sizeof prefix + message->length) &&
           stack__buffer_append(&call->queued, prefix, sizeof prefix) &&
           stack__buffer_append(&call->queued, message->data, message->length);
}

bool stack__rpc_send(stack__rpc_call *call, const stack__buffer *message)
{
    stack__monitor_enter(call->lock);
    while (call->queued.length >= STACK__RPC_STREAM_BATCH && !call->cancelled)
        stack__monitor_wait(call->lock);
    bool first = call->queued.length == 0;
    bool queued = !call->cancelled && enqueue(call, message);
    stack__monitor_leave(call->lock);
    if (first && call->wake)
        stack__event_raise(call->wake);
    return queued;
}

/* The last message does not wait for room, since it tells how a cancelled call ended. */
static void end_stream(stack__rpc_call *call)
{
    stack__monitor_enter(call->lock);
    if (call->reply.length)
        enqueue(call, &call->reply);
    bool complete = !call->queued.failed;
    stack__monitor_leave(call->lock);
    stack__buffer_free(&call->reply);
    if (!complete)
        stack__rpc_call_fail(call, STACK__RPC_RESOURCE_EXHAUSTED,
                             explain(STACK__RPC_RESOURCE_EXHAUSTED));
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
    else if (call->streams)
        end_stream(call);
}

void stack__rpc_call_cancel(stack__rpc_call *call)
{
    stack__monitor_enter(call->lock);
    if (!call->cancelled && call->cancellation.fd >= 0)
        stack__event_raise(&call->cancellation);
    call->cancelled = true;
    stack__monitor_leave(call->lock);
    stack__monitor_wake_all(call->lock);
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

bool stack__rpc_call_refill(stack__rpc_call *call)
{
    if (call->sent < call->batch.length)
        return true;
    stack__buffer_free(&call->batch);
    call->sent = 0;
    stack__monitor_enter(call->lock);
    call->batch = call->queued;
    /* Nothing may follow a message that was lost. */
    call->queued = (stack__buffer){.failed = call->batch.failed};
    stack__monitor_leave(call->lock);
    stack__monitor_wake_all(call->lock);
    return call->batch.length > 0;
}

size_t stack__rpc_call_unsent(const stack__rpc_call *call)
{
    return (call->streams ? call->batch.length : STACK__RPC_PREFIX_SIZE + call->reply.length) -
           call->sent;
}

bool stack__rpc_call_send(stack__rpc_call *call, stack__buffer *out, size_t length)
{
    if (call->streams) {
        stack__buffer_append(out, stack__buffer_text(&call->batch) + call->sent, length);
        call->sent += length;
        return !out->failed;
    }
    uint8_t prefix[STACK__RPC_PREFIX_SIZE];
    write_prefix(prefix, call->reply.length);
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
