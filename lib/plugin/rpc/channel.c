#include "plugin/rpc/channel.h"

#include <nghttp2/nghttp2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_STREAMS = 4096,
    WINDOW_SIZE = 16 * 1024 * 1024,
    BATCH_SIZE = 48 * 1024,
    FRAME_HEADER_SIZE = 9
};

struct stack__rpc_channel {
    stack__rpc_dispatcher *dispatcher;
    nghttp2_session *http2; /* NULL once the channel is closed. */
    void *session;
    stack__rpc_call *calls;
    stack__buffer *out; /* Set while sending. */
    size_t streaming;   /* Running calls that stream. */
    bool greeted;
};

/* ---- Replies ---- */

static nghttp2_nv header(const char *name, const char *value)
{
    /* nghttp2 copies both, but does not declare them const. */
    union {
        const char *text;
        uint8_t *bytes;
    } name_of = {name}, value_of = {value};
    return (nghttp2_nv){name_of.bytes, value_of.bytes, strlen(name), strlen(value), 0};
}

enum {
    STATUS_SIZE = 16
};

/* Returns how many headers it wrote. They point into `text`. */
static size_t write_status(nghttp2_nv headers[2], char text[STATUS_SIZE],
                           const stack__rpc_call *call)
{
    snprintf(text, STATUS_SIZE, "%d", (int)call->status);
    headers[0] = header("grpc-status", text);
    if (call->status == STACK__RPC_OK)
        return 1;
    headers[1] = header("grpc-message", call->problem);
    return 2;
}

/* The bytes themselves go through send_data, so that nghttp2 keeps no copy that is not wiped. */
static ssize_t measure_data(nghttp2_session *http2, int32_t stream,
                            uint8_t *unused, /* NOLINT(readability-non-const-parameter) */
                            size_t room, uint32_t *flags, nghttp2_data_source *source, void *user)
{
    (void)unused, (void)user;
    stack__rpc_call *call = source->ptr;
    bool goes_on = call->streams && stack__rpc_call_refill(call);
    call->starved = !goes_on && call->running;
    if (call->starved)
        return NGHTTP2_ERR_DEFERRED;
    size_t unsent = stack__rpc_call_unsent(call);
    *flags |= NGHTTP2_DATA_FLAG_NO_COPY;
    if (goes_on || unsent > room)
        return (ssize_t)(unsent < room ? unsent : room);
    *flags |= NGHTTP2_DATA_FLAG_EOF | NGHTTP2_DATA_FLAG_NO_END_STREAM;
    nghttp2_nv trailers[2];
    char status[STATUS_SIZE];
    if (nghttp2_submit_trailer(http2, stream, trailers, write_status(trailers, status, call)) != 0)
        return NGHTTP2_ERR_CALLBACK_FAILURE;
    return (ssize_t)unsent;
}

static int send_data(nghttp2_session *http2, nghttp2_frame *frame, const uint8_t *frame_header,
                     size_t length, nghttp2_data_source *source, void *user)
{
    (void)http2, (void)frame;
    stack__rpc_channel *channel = user;
    stack__buffer_append(channel->out, frame_header, FRAME_HEADER_SIZE);
    if (!stack__rpc_call_send(source->ptr, channel->out, length))
        return NGHTTP2_ERR_CALLBACK_FAILURE;
    return channel->out->length < BATCH_SIZE ? 0 : NGHTTP2_ERR_PAUSE;
}

/* A stream's reply begins while it is running, and has its status at the end. */
static void reply(stack__rpc_call *call)
{
    nghttp2_session *http2 = call->channel->http2;
    nghttp2_nv headers[4] = {header(":status", "200"), header("content-type", "application/grpc")};
    int failure;
    call->receiving = false;
    if (call->running || call->status == STACK__RPC_OK) {
        nghttp2_data_provider data = {.source.ptr = call, .read_callback = measure_data};
        failure = nghttp2_submit_response(http2, call->stream, headers, 2, &data);
    } else {
        char status[STATUS_SIZE];
        write_status(headers + 2, status, call);
        failure = nghttp2_submit_response(http2, call->stream, headers, 4, NULL);
    }
    if (failure)
        nghttp2_session_terminate_session(http2, NGHTTP2_INTERNAL_ERROR);
}

static void resume(stack__rpc_call *call)
{
    if (!call->starved || !call->stream || (call->running && !stack__rpc_call_refill(call)))
        return;
    call->starved = false;
    /* It fails for want of memory, or if the stream is being reset. */
    if (nghttp2_session_resume_data(call->channel->http2, call->stream) == NGHTTP2_ERR_NOMEM)
        nghttp2_session_terminate_session(call->channel->http2, NGHTTP2_INTERNAL_ERROR);
}

/* Tells a peer that is still sending a refused request to stop. */
static int frame_sent(nghttp2_session *http2, const nghttp2_frame *frame, void *user)
{
    (void)user;
    int32_t stream = frame->hd.stream_id;
    if (frame->hd.type != NGHTTP2_HEADERS || !(frame->hd.flags & NGHTTP2_FLAG_END_STREAM) ||
        nghttp2_session_get_stream_remote_close(http2, stream) != 0)
        return 0;
    return nghttp2_submit_rst_stream(http2, NGHTTP2_FLAG_NONE, stream, NGHTTP2_NO_ERROR);
}

/* ---- Routes ---- */

static void choose_route(stack__rpc_call *call, const char *path)
{
    static const struct {
        const char *path;
        stack__rpc_route route;
    } own[] = {
        {"/plugin.GRPCController/Shutdown", STACK__RPC_ROUTE_SHUTDOWN},
        {"/grpc.health.v1.Health/Check", STACK__RPC_ROUTE_HEALTH},
        /* Refusing these puts a warning in the host's log. Open, they also keep the host from
         * dropping the connection as idle. */
        {"/plugin.GRPCStdio/StreamStdio", STACK__RPC_ROUTE_SILENT_STREAM},
        {"/plugin.GRPCBroker/StartStream", STACK__RPC_ROUTE_SILENT_STREAM},
    };
    for (size_t i = 0; i < STACK__COUNT(own); i++) {
        if (strcmp(path, own[i].path) == 0) {
            call->route = own[i].route;
            return;
        }
    }
    if (call->service->stop_path && strcmp(path, call->service->stop_path) == 0)
        call->route = STACK__RPC_ROUTE_STOP;
    else if ((call->method = call->service->find(path)))
        call->route = STACK__RPC_ROUTE_METHOD;
}

static void check_health(stack__rpc_call *call)
{
    static const char plugin_service[] = "\x0A\x06plugin", serving[] = "\x08\x01";
    if (call->request.length && strcmp(call->request.data, plugin_service) != 0)
        stack__rpc_call_fail(call, STACK__RPC_NOT_FOUND, "unknown service");
    else if (!stack__buffer_string(&call->reply, serving))
        stack__rpc_call_fail(call, STACK__RPC_RESOURCE_EXHAUSTED, "the provider ran out of memory");
}

static bool start_method(stack__rpc_channel *channel, stack__rpc_call *call)
{
    stack__rpc_dispatcher *dispatcher = channel->dispatcher;
    if (dispatcher->stopping)
        return stack__rpc_call_fail(call, STACK__RPC_UNAVAILABLE, "the provider is shutting down");
    if (!channel->session)
        channel->session = call->service->open_session(call->service->context);
    call->session = channel->session;
    call->streams = call->service->streams && call->service->streams(call->method);
    if (!call->session || !dispatcher->start(dispatcher->runner, call))
        return stack__rpc_call_fail(call, STACK__RPC_RESOURCE_EXHAUSTED,
                                    "the provider has no memory or thread for the call");
    call->running = true;
    dispatcher->running++;
    channel->streaming += call->streams;
    return true;
}

static void dispatch(stack__rpc_channel *channel, stack__rpc_call *call)
{
    call->receiving = false;
    if (call->route == STACK__RPC_ROUTE_METHOD && start_method(channel, call) && !call->streams)
        return;
    if (call->route == STACK__RPC_ROUTE_STOP)
        stack__rpc_channel_cancel(channel);
    else if (call->route == STACK__RPC_ROUTE_SHUTDOWN)
        channel->dispatcher->stopping = true;
    else if (call->route == STACK__RPC_ROUTE_HEALTH)
        check_health(call);
    reply(call);
}

/* ---- Requests ---- */

static void remove_call(stack__rpc_call *call)
{
    *call->link = call->next;
    if (call->next)
        call->next->link = call->link;
    stack__rpc_call_free(call);
}

static void lose_stream(stack__rpc_call *call)
{
    call->stream = 0;
    if (call->running)
        stack__rpc_call_cancel(call);
    else
        remove_call(call);
}

static int headers_begun(nghttp2_session *http2, const nghttp2_frame *frame, void *user)
{
    stack__rpc_channel *channel = user;
    if (frame->hd.type != NGHTTP2_HEADERS || frame->headers.cat != NGHTTP2_HCAT_REQUEST)
        return 0;
    stack__rpc_call *call = stack__rpc_call_new(channel->dispatcher->service);
    if (!call)
        return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    call->channel = channel;
    call->stream = frame->hd.stream_id;
    call->receiving = true;
    call->link = &channel->calls;
    call->next = channel->calls;
    if (call->next)
        call->next->link = &call->next;
    channel->calls = call;
    return nghttp2_session_set_stream_user_data(http2, call->stream, call);
}

static int header_received(nghttp2_session *http2, const nghttp2_frame *frame, const uint8_t *name,
                           size_t name_length, const uint8_t *value, size_t value_length,
                           uint8_t flags, void *user)
{
    (void)value_length, (void)flags, (void)user;
    /* nghttp2 ends both strings with a NUL, and allows one :path, in a request's first headers. */
    if (name_length != strlen(":path") || strcmp((const char *)name, ":path") != 0)
        return 0;
    stack__rpc_call *call = nghttp2_session_get_stream_user_data(http2, frame->hd.stream_id);
    if (call)
        choose_route(call, (const char *)value);
    return 0;
}

static stack__rpc_call *receiving_call(nghttp2_session *http2, int32_t stream)
{
    stack__rpc_call *call = nghttp2_session_get_stream_user_data(http2, stream);
    return call && call->receiving && call->route != STACK__RPC_ROUTE_SILENT_STREAM ? call : NULL;
}

static int data_received(nghttp2_session *http2, uint8_t flags, int32_t stream,
                         const uint8_t *bytes, size_t length, void *user)
{
    (void)flags, (void)user;
    stack__rpc_call *call = receiving_call(http2, stream);
    if (call && !stack__rpc_call_receive(call, bytes, length))
        reply(call);
    return 0;
}

static int frame_received(nghttp2_session *http2, const nghttp2_frame *frame, void *user)
{
    stack__rpc_channel *channel = user;
    channel->greeted = true;
    if (frame->hd.type != NGHTTP2_HEADERS && frame->hd.type != NGHTTP2_DATA)
        return 0;
    stack__rpc_call *call = receiving_call(http2, frame->hd.stream_id);
    if (!call)
        return 0;
    if (call->route == STACK__RPC_ROUTE_UNKNOWN) {
        stack__rpc_call_fail(call, STACK__RPC_UNIMPLEMENTED, "the provider has no such method");
        reply(call);
    } else if (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) {
        if (stack__rpc_call_end_request(call))
            dispatch(channel, call);
        else
            reply(call);
    }
    return 0;
}

static int stream_closed(nghttp2_session *http2, int32_t stream, uint32_t error, void *user)
{
    (void)error, (void)user;
    stack__rpc_call *call = nghttp2_session_get_stream_user_data(http2, stream);
    if (call) {
        nghttp2_session_set_stream_user_data(http2, stream, NULL);
        lose_stream(call);
    }
    return 0;
}

/* ---- The channel ---- */

static bool start_http2(stack__rpc_channel *channel)
{
    static const nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, MAX_STREAMS},
        {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, WINDOW_SIZE},
    };
    nghttp2_session_callbacks *callbacks = NULL;
    nghttp2_option *option = NULL;
    nghttp2_session *http2 = NULL;
    if (nghttp2_session_callbacks_new(&callbacks) == 0 && nghttp2_option_new(&option) == 0) {
        nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, headers_begun);
        nghttp2_session_callbacks_set_on_header_callback(callbacks, header_received);
        nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, data_received);
        nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, frame_received);
        nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, stream_closed);
        nghttp2_session_callbacks_set_send_data_callback(callbacks, send_data);
        nghttp2_session_callbacks_set_on_frame_send_callback(callbacks, frame_sent);
        nghttp2_option_set_no_closed_streams(option, 1);
        if (nghttp2_session_server_new2(&http2, callbacks, channel, option) == 0)
            channel->http2 = http2;
    }
    nghttp2_option_del(option);
    nghttp2_session_callbacks_del(callbacks);
    return channel->http2 &&
           nghttp2_submit_settings(http2, NGHTTP2_FLAG_NONE, settings, STACK__COUNT(settings)) ==
               0 &&
           nghttp2_session_set_local_window_size(http2, NGHTTP2_FLAG_NONE, 0, WINDOW_SIZE) == 0;
}

stack__rpc_channel *stack__rpc_channel_new(stack__rpc_dispatcher *dispatcher)
{
    stack__rpc_channel *channel = calloc(1, sizeof *channel);
    if (!channel)
        return NULL;
    channel->dispatcher = dispatcher;
    if (start_http2(channel))
        return channel;
    stack__rpc_channel_close(channel);
    return NULL;
}

static void free_if_unused(stack__rpc_channel *channel)
{
    if (channel->http2 || channel->calls)
        return;
    if (channel->session)
        channel->dispatcher->service->close_session(channel->session);
    free(channel);
}

void stack__rpc_channel_close(stack__rpc_channel *channel)
{
    nghttp2_session_del(channel->http2);
    channel->http2 = NULL;
    for (stack__rpc_call *call = channel->calls, *next; call; call = next) {
        next = call->next;
        lose_stream(call);
    }
    free_if_unused(channel);
}

bool stack__rpc_channel_receive(stack__rpc_channel *channel, const void *bytes, size_t length)
{
    return nghttp2_session_mem_recv(channel->http2, bytes, length) >= 0;
}

bool stack__rpc_channel_send(stack__rpc_channel *channel, stack__buffer *out)
{
    size_t before = out->length;
    ssize_t length = 1;
    channel->out = out;
    for (stack__rpc_call *call = channel->calls; call && channel->streaming; call = call->next)
        resume(call);
    while (length > 0 && out->length < BATCH_SIZE) {
        const uint8_t *frame = NULL;
        length = nghttp2_session_mem_send(channel->http2, &frame);
        if (length < 0 || (length && !stack__buffer_append(out, frame, (size_t)length)))
            return false;
    }
    return out->length > before || nghttp2_session_want_read(channel->http2);
}

bool stack__rpc_channel_greeted(const stack__rpc_channel *channel)
{
    return channel->greeted;
}

bool stack__rpc_channel_replying(const stack__rpc_channel *channel)
{
    for (const stack__rpc_call *call = channel->calls; call; call = call->next) {
        if (!call->receiving)
            return true;
    }
    return false;
}

void stack__rpc_channel_cancel(stack__rpc_channel *channel)
{
    for (stack__rpc_call *call = channel->calls; call; call = call->next)
        stack__rpc_call_cancel(call);
}

void stack__rpc_channel_finish(stack__rpc_call *call)
{
    stack__rpc_channel *channel = call->channel;
    call->running = false;
    channel->dispatcher->running--;
    channel->streaming -= call->streams;
    if (call->stream && call->streams) {
        resume(call);
    } else if (call->stream) {
        reply(call);
    } else {
        remove_call(call);
        free_if_unused(channel);
    }
}
