#include "peer.h"

#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

stack__rpc_call *held[MAX_HELD];
size_t held_count;
int open_sessions;

static const char *const paths[] = {"/echo", "/refuse", "/stream/echo", "/stream/refuse"};

static const void *find(const char *path)
{
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        if (strcmp(path, paths[i]) == 0)
            return paths[i];
    return NULL;
}

static bool streams(const void *method)
{
    return strstr(method, "/stream/") != NULL;
}

static void *open_session(void *context)
{
    (void)context;
    void *session = malloc(1);
    open_sessions += session != NULL;
    return session;
}

static void close_session(void *session)
{
    open_sessions--;
    free(session);
}

static stack__rpc_status handle(void *session, const void *method, stack__rpc_call *call,
                                stack__buffer *request, stack__buffer *reply)
{
    (void)session, (void)call;
    stack__buffer_append(reply, request->data, request->length);
    return strstr(method, "/refuse") ? (stack__rpc_status)request->data[0] : STACK__RPC_OK;
}

static bool hold(void *runner, stack__rpc_call *call)
{
    (void)runner;
    if (held_count == MAX_HELD)
        return false;
    held[held_count++] = call;
    return true;
}

stack__rpc_dispatcher test_dispatcher(void)
{
    static const stack__rpc_service service = {.find = find,
                                               .streams = streams,
                                               .stop_path = "/stop",
                                               .open_session = open_session,
                                               .close_session = close_session,
                                               .handle = handle};
    return (stack__rpc_dispatcher){.service = &service, .start = hold};
}

void run_held(void)
{
    while (held_count) {
        stack__rpc_call *call = held[--held_count];
        stack__rpc_call_run(call);
        stack__rpc_channel_finish(call);
    }
}

static int on_header(nghttp2_session *client, const nghttp2_frame *frame, const uint8_t *name,
                     size_t name_length, const uint8_t *value, size_t value_length, uint8_t flags,
                     void *user)
{
    (void)name_length, (void)value_length, (void)flags, (void)user;
    exchange *call = nghttp2_session_get_stream_user_data(client, frame->hd.stream_id);
    if (strcmp((const char *)name, "grpc-status") == 0)
        call->status = (int)strtol((const char *)value, NULL, 10);
    if (strcmp((const char *)name, "grpc-message") == 0)
        snprintf(call->message, sizeof call->message, "%s", value);
    return 0;
}

static int on_data(nghttp2_session *client, uint8_t flags, int32_t stream, const uint8_t *bytes,
                   size_t length, void *user)
{
    (void)flags, (void)user;
    exchange *call = nghttp2_session_get_stream_user_data(client, stream);
    if (length > sizeof call->reply - call->reply_length)
        return NGHTTP2_ERR_CALLBACK_FAILURE;
    memcpy(call->reply + call->reply_length, bytes, length);
    call->reply_length += length;
    return 0;
}

static int on_close(nghttp2_session *client, int32_t stream, uint32_t error, void *user)
{
    (void)error, (void)user;
    exchange *call = nghttp2_session_get_stream_user_data(client, stream);
    call->closed = true;
    return 0;
}

static ssize_t read_body(nghttp2_session *client, int32_t stream, uint8_t *out, size_t room,
                         uint32_t *flags, nghttp2_data_source *source, void *user)
{
    (void)client, (void)stream;
    peer *self = user;
    exchange *call = source->ptr;
    size_t length = call->length - call->sent < room ? call->length - call->sent : room;
    if (self->seed && length)
        length = 1 + test_random(&self->seed) % (call->sent < 8 && length > 3 ? 3 : length);
    memcpy(out, (const char *)call->body + call->sent, length);
    call->sent += length;
    if (call->sent == call->length)
        *flags |= NGHTTP2_DATA_FLAG_EOF | (call->leave_open ? NGHTTP2_DATA_FLAG_NO_END_STREAM : 0);
    return (ssize_t)length;
}

/* Where nghttp2 is static, a test that fails malloc and calloc would fail the client's too. */
void *__real_calloc(size_t count, size_t size);

static void *allocate_zeroed(size_t count, size_t size, void *user)
{
    (void)user;
    return __real_calloc(count, size);
}

static void *allocate(size_t size, void *user)
{
    return allocate_zeroed(1, size, user);
}

static void *resize(void *memory, size_t size, void *user)
{
    (void)user;
    return realloc(memory, size);
}

static void release(void *memory, void *user)
{
    (void)user;
    free(memory);
}

void peer_open(peer *self, stack__rpc_dispatcher *dispatcher)
{
    *self = (peer){.dispatcher = dispatcher, .channel = stack__rpc_channel_new(dispatcher)};
    self->broken = !self->channel;
    nghttp2_session_callbacks *callbacks;
    ck_assert_int_eq(nghttp2_session_callbacks_new(&callbacks), 0);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_close);
    nghttp2_mem heap = {NULL, allocate, release, allocate_zeroed, resize};
    ck_assert_int_eq(nghttp2_session_client_new3(&self->client, callbacks, self, NULL, &heap), 0);
    nghttp2_session_callbacks_del(callbacks);
    nghttp2_submit_settings(self->client, 0, NULL, 0);
}

void peer_close(peer *self)
{
    if (self->channel)
        stack__rpc_channel_close(self->channel);
    nghttp2_session_del(self->client);
}

static void deliver(peer *self, const uint8_t *bytes, size_t length)
{
    for (size_t piece; length && !self->broken; bytes += piece, length -= piece) {
        piece = self->seed ? 1 + test_random(&self->seed) % length : length;
        self->broken = !stack__rpc_channel_receive(self->channel, bytes, piece);
    }
}

void peer_pump(peer *self)
{
    for (bool moved = true; moved && !self->broken;) {
        const uint8_t *bytes = NULL;
        ssize_t length = nghttp2_session_mem_send(self->client, &bytes);
        deliver(self, bytes, length > 0 ? (size_t)length : 0);

        stack__buffer out = {0};
        self->broken = self->broken || !stack__rpc_channel_send(self->channel, &out) ||
                       nghttp2_session_mem_recv(
                           self->client, (const uint8_t *)stack__buffer_text(&out), out.length) < 0;
        moved = length > 0 || out.length;
        stack__buffer_free(&out);
    }
}

static nghttp2_nv header(const char *name, const char *value)
{
    return (nghttp2_nv){(uint8_t *)name, (uint8_t *)value, strlen(name), strlen(value), 0};
}

void peer_request(peer *self, exchange *call, const char *path, const void *body, size_t length)
{
    *call = (exchange){
        .body = body, .length = length, .leave_open = call->leave_open, .status = NO_STATUS};
    nghttp2_nv headers[] = {header(":method", "POST"), header(":scheme", "http"),
                            header(":path", path), header(":authority", "localhost"),
                            header("content-type", "application/grpc")};
    nghttp2_data_provider data = {.source.ptr = call, .read_callback = read_body};
    call->stream = nghttp2_submit_request(self->client, NULL, headers,
                                          sizeof headers / sizeof *headers, &data, call);
    peer_pump(self);
}
