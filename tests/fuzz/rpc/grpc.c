/* Feeds a channel what a peer might send after HTTP/2's preface. The first byte sets the size of
 * the pieces; the second, after how many pieces the waiting calls return. Until then, each waiting
 * stream sends a message after every piece. */
#include "plugin/rpc/channel.h"

#include <nghttp2/nghttp2.h>
#include <stdlib.h>
#include <string.h>

static const void *find(const char *path)
{
    return strcmp(path, "/") == 0 ? "echo" : strcmp(path, "/s") == 0 ? "stream" : NULL;
}

static bool streams(const void *method)
{
    return strcmp(method, "stream") == 0;
}

static void *open_session(void *context)
{
    (void)context;
    return calloc(1, 1);
}

static stack__rpc_status echo(void *session, const void *method, stack__rpc_call *call,
                              stack__buffer *request, stack__buffer *reply)
{
    (void)method;
    if (*(const char *)session || request->length != call->claimed_length)
        abort();
    stack__buffer_append(reply, request->data, request->length);
    return request->length == 1 ? STACK__RPC_INVALID_ARGUMENT : STACK__RPC_OK;
}

static bool hold(void *runner, stack__rpc_call *call)
{
    stack__rpc_call **waiting = runner;
    call->next_queued = *waiting;
    *waiting = call;
    return true;
}

/* One thread plays both sides here, so it must not wait for room. */
static void send_from_all(stack__rpc_call *waiting)
{
    for (stack__rpc_call *call = waiting; call; call = call->next_queued)
        if (call->streams && call->queued.length < STACK__RPC_STREAM_BATCH &&
            stack__rpc_send(call, &call->request) == call->cancelled)
            abort();
}

static void run_all(stack__rpc_call **waiting)
{
    while (*waiting) {
        stack__rpc_call *call = *waiting;
        *waiting = call->next_queued;
        stack__rpc_call_run(call);
        stack__rpc_channel_finish(call);
    }
}

static bool drain(stack__rpc_channel *channel)
{
    stack__buffer out = {0};
    bool alive;
    do {
        stack__buffer_truncate(&out, 0);
        alive = stack__rpc_channel_send(channel, &out);
    } while (alive && out.length);
    stack__buffer_free(&out);
    return alive;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const stack__rpc_service service = {.find = find,
                                               .streams = streams,
                                               .stop_path = "/stop",
                                               .open_session = open_session,
                                               .close_session = free,
                                               .handle = echo};
    if (size < 2)
        return 0;
    stack__rpc_call *waiting = NULL;
    stack__rpc_dispatcher dispatcher = {.service = &service, .start = hold, .runner = &waiting};
    stack__rpc_channel *channel = stack__rpc_channel_new(&dispatcher);
    bool alive =
        stack__rpc_channel_receive(channel, NGHTTP2_CLIENT_MAGIC, NGHTTP2_CLIENT_MAGIC_LEN);
    size_t piece = 1u + data[0], patience = 1u + data[1];
    for (size_t at = 2, turn = 1; alive && at < size; at += piece, turn++) {
        alive =
            stack__rpc_channel_receive(channel, data + at, size - at < piece ? size - at : piece);
        send_from_all(waiting);
        if (turn % patience == 0)
            run_all(&waiting);
        alive = alive && drain(channel);
    }
    stack__rpc_channel_close(channel);
    run_all(&waiting);
    if (dispatcher.running)
        abort();
    return 0;
}
