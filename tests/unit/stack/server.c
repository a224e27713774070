#include "server.h"

#include "unit.h"
#include "util/base/buffer.h"
#include "util/os/clock.h"
#include "util/os/listener.h"
#include "util/os/thread.h"
#include "util/os/wait.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_REPLIES = 32,
    MAX_ITEMS = 4096
};

typedef struct connection {
    server *owner;
    stack__thread *thread;
    int fd;
    stack__buffer unread;
} connection;

struct server {
    stack__monitor *lock;
    stack__thread *thread;
    stack__tcp_listener listener;
    stack__event stop;
    bool stopping;
    reply replies[MAX_REPLIES];
    int uses[MAX_REPLIES], reply_count;
    received requests[MAX_ITEMS];
    int request_count;
    connection connections[MAX_ITEMS];
    int connection_count;
};

static void require(bool condition)
{
    if (!condition) {
        perror("test server");
        abort();
    }
}

/* False once the server stops. */
static bool await(const server *self, int fd, stack__wait_interest interest, int64_t deadline_ms)
{
    stack__wait_item watches[] = {{.fd = self->stop.fd}, {.fd = fd, .interest = interest}};
    do
        stack__wait_any(watches, STACK__COUNT(watches), deadline_ms);
    while (!watches[0].ready && !watches[1].ready && stack__clock_now_ms() < deadline_ms);
    return !watches[0].ready;
}

static bool read_more(connection *peer)
{
    char chunk[16384];
    if (!await(peer->owner, peer->fd, STACK__WAIT_READABLE, STACK__FOREVER))
        return false;
    ptrdiff_t count = stack__socket_receive(peer->fd, chunk, sizeof chunk);
    return count >= 0 && stack__buffer_append(&peer->unread, chunk, (size_t)count);
}

static char *take(stack__buffer *unread, size_t length)
{
    char *text = calloc(1, length + 1);
    require(text != NULL);
    length = length < unread->length ? length : unread->length;
    memcpy(text, unread->data, length);
    stack__buffer_drop_front(unread, length);
    return text;
}

static bool read_request(connection *peer, received *request)
{
    const char *end;
    while (!(end = strstr(stack__buffer_text(&peer->unread), "\r\n\r\n")))
        if (!read_more(peer))
            return false;
    *request = (received){.head = take(&peer->unread, (size_t)(end + 4 - peer->unread.data)),
                          .time_ms = stack__clock_now_ms()};
    const char *header = strstr(request->head, "Content-Length: ");
    size_t length = header ? strtoul(header + strlen("Content-Length: "), NULL, 10) : 0;
    while (peer->unread.length < length && read_more(peer))
        continue;
    request->body = take(&peer->unread, length);
    return true;
}

static reply choose(server *self, received request)
{
    reply chosen = {.status = 404, .body = "404 page not found"};
    stack__monitor_enter(self->lock);
    require(self->request_count < MAX_ITEMS);
    self->requests[self->request_count++] = request;
    stack__monitor_wake_all(self->lock);
    for (int i = 0; i < self->reply_count; i++) {
        const reply *each = &self->replies[i];
        if ((each->when && !strstr(request.head, each->when)) ||
            (each->times && self->uses[i] == each->times))
            continue;
        chosen = *each;
        self->uses[i]++;
        while (self->uses[i] < chosen.gather && !self->stopping)
            stack__monitor_wait(self->lock);
        break;
    }
    stack__monitor_leave(self->lock);
    return chosen;
}

static bool send_all(const connection *peer, const char *bytes, size_t length)
{
    for (ptrdiff_t count; length > 0; bytes += count, length -= (size_t)count)
        if (!await(peer->owner, peer->fd, STACK__WAIT_READABLE_OR_WRITABLE, STACK__FOREVER) ||
            (count = stack__socket_send(peer->fd, bytes, length)) < 0)
            return false;
    return true;
}

/* Whether the connection stays open. */
static bool send_reply(const connection *peer, const reply *answer)
{
    await(peer->owner, peer->fd, STACK__WAIT_READABLE, stack__clock_now_ms() + answer->delay_ms);
    if (answer->raw)
        send_all(peer, answer->raw, strlen(answer->raw));
    if (answer->raw || answer->silent)
        return answer->silent;
    const char *body = answer->body ? answer->body : "";
    size_t length = answer->length ? answer->length : strlen(body);
    /* In one piece, since a second would wait for the first to be acknowledged. */
    stack__buffer whole = {0};
    stack__buffer_format(&whole, "HTTP/1.1 %d Reply\r\nContent-Length: %zu\r\n%s\r\n",
                         answer->status ? answer->status : 200, length,
                         answer->headers ? answer->headers : "");
    require(stack__buffer_append(&whole, body, length));
    bool sent = send_all(peer, whole.data, whole.length);
    stack__buffer_free(&whole);
    return sent;
}

static void answer_requests(void *context)
{
    connection *peer = context;
    for (received request; read_request(peer, &request);) {
        reply answer = choose(peer->owner, request);
        if (!send_reply(peer, &answer))
            break;
    }
}

static void serve(void *context)
{
    connection *peer = context;
    stack__socket_guard_writes(answer_requests, peer);
    stack__socket_close(peer->fd);
    stack__buffer_free(&peer->unread);
}

static void accept_connections(void *context)
{
    server *self = context;
    while (await(self, self->listener.fd, STACK__WAIT_READABLE, STACK__FOREVER)) {
        int fd = stack__socket_accept(self->listener.fd);
        if (fd < 0)
            continue;
        stack__monitor_enter(self->lock);
        require(self->connection_count < MAX_ITEMS);
        connection *peer = &self->connections[self->connection_count++];
        *peer = (connection){.owner = self, .fd = fd};
        peer->thread = stack__thread_start(serve, peer, TEST_STACK_SIZE);
        require(peer->thread != NULL);
        stack__monitor_leave(self->lock);
    }
}

server *server_start(void)
{
    server *self = calloc(1, sizeof *self);
    require(self != NULL);
    self->lock = stack__monitor_new();
    require(self->lock && stack__event_open(&self->stop) &&
            !stack__tcp_listen(&self->listener, "127.0.0.1", "0"));
    self->thread = stack__thread_start(accept_connections, self, TEST_STACK_SIZE);
    require(self->thread != NULL);
    return self;
}

void server_stop(server *self)
{
    stack__event_raise(&self->stop);
    stack__thread_join(self->thread);
    stack__socket_close(self->listener.fd);
    stack__monitor_enter(self->lock);
    self->stopping = true;
    stack__monitor_wake_all(self->lock);
    stack__monitor_leave(self->lock);
    for (int i = 0; i < self->connection_count; i++)
        stack__thread_join(self->connections[i].thread);
    stack__event_close(&self->stop);
    stack__monitor_free(self->lock);
    for (int i = 0; i < self->request_count; i++) {
        free(self->requests[i].head);
        free(self->requests[i].body);
    }
    free(self);
}

int server_port(const server *self)
{
    return (int)self->listener.port;
}

void server_on(server *self, reply answer)
{
    stack__monitor_enter(self->lock);
    require(self->reply_count < MAX_REPLIES);
    self->replies[self->reply_count++] = answer;
    stack__monitor_leave(self->lock);
}

static int count_locked(const server *self, const char *text)
{
    int count = 0;
    for (int i = 0; i < self->request_count; i++)
        count += strstr(self->requests[i].head, text) != NULL;
    return count;
}

int server_count(server *self, const char *text)
{
    stack__monitor_enter(self->lock);
    int count = count_locked(self, text);
    stack__monitor_leave(self->lock);
    return count;
}

void server_wait_for(server *self, const char *text, int count)
{
    stack__monitor_enter(self->lock);
    while (count_locked(self, text) < count)
        stack__monitor_wait(self->lock);
    stack__monitor_leave(self->lock);
}

received server_request(server *self, int index)
{
    stack__monitor_enter(self->lock);
    received request = index < self->request_count ? self->requests[index] : (received){"", "", 0};
    stack__monitor_leave(self->lock);
    return request;
}

int server_connections(server *self)
{
    stack__monitor_enter(self->lock);
    int count = self->connection_count;
    stack__monitor_leave(self->lock);
    return count;
}
