#include "server.h"

#include "base/buffer.h"
#include "os/clock.h"
#include "os/wait.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MAX_REPLIES = 32,
    MAX_ITEMS = 4096
};

typedef struct connection {
    server *owner;
    pthread_t thread;
    int fd;
} connection;

struct server {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    int fd, port;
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

static bool read_request(int fd, received *request)
{
    stack__buffer head = {0};
    char byte;
    while (head.length < 4 || strcmp(head.data + head.length - 4, "\r\n\r\n") != 0) {
        if (recv(fd, &byte, 1, 0) != 1) {
            stack__buffer_free(&head);
            return false;
        }
        stack__buffer_byte(&head, byte);
    }
    const char *header = strstr(head.data, "Content-Length: ");
    size_t length = header ? strtoul(header + strlen("Content-Length: "), NULL, 10) : 0;
    *request = (received){head.data, calloc(1, length + 1), stack__now_ms()};
    if (length > 0)
        recv(fd, request->body, length, MSG_WAITALL);
    return true;
}

static reply choose(server *self, received request)
{
    reply chosen = {.status = 404, .body = "404 page not found"};
    pthread_mutex_lock(&self->lock);
    require(self->request_count < MAX_ITEMS);
    self->requests[self->request_count++] = request;
    pthread_cond_broadcast(&self->changed);
    for (int i = 0; i < self->reply_count; i++) {
        const reply *each = &self->replies[i];
        if ((each->when && !strstr(request.head, each->when)) ||
            (each->times && self->uses[i] == each->times))
            continue;
        chosen = *each;
        self->uses[i]++;
        while (self->uses[i] < chosen.gather && !self->stopping)
            pthread_cond_wait(&self->changed, &self->lock);
        break;
    }
    pthread_mutex_unlock(&self->lock);
    return chosen;
}

/* Whether the connection stays open. */
static bool send_reply(int fd, const reply *answer)
{
    stack__wait_readable(fd, answer->delay_ms);
    if (answer->raw)
        send(fd, answer->raw, strlen(answer->raw), MSG_NOSIGNAL);
    if (answer->raw || answer->silent)
        return answer->silent;
    const char *body = answer->body ? answer->body : "";
    size_t length = answer->length ? answer->length : strlen(body);
    char head[1024];
    snprintf(head, sizeof head, "HTTP/1.1 %d Reply\r\nContent-Length: %zu\r\n%s\r\n",
             answer->status ? answer->status : 200, length, answer->headers ? answer->headers : "");
    send(fd, head, strlen(head), MSG_NOSIGNAL);
    return send(fd, body, length, MSG_NOSIGNAL) == (ssize_t)length;
}

static void *serve(void *context)
{
    connection *peer = context;
    for (received request; read_request(peer->fd, &request);) {
        reply answer = choose(peer->owner, request);
        if (!send_reply(peer->fd, &answer))
            break;
    }
    shutdown(peer->fd, SHUT_RDWR);
    return NULL;
}

static void *accept_connections(void *context)
{
    server *self = context;
    for (int fd; (fd = accept4(self->fd, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        pthread_mutex_lock(&self->lock);
        require(self->connection_count < MAX_ITEMS);
        connection *peer = &self->connections[self->connection_count++];
        *peer = (connection){.owner = self, .fd = fd};
        require(pthread_create(&peer->thread, NULL, serve, peer) == 0);
        pthread_mutex_unlock(&self->lock);
    }
    return NULL;
}

server *server_start(void)
{
    server *self = calloc(1, sizeof *self);
    require(self != NULL);
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    self->fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(bind(self->fd, (struct sockaddr *)&address, size) == 0 && listen(self->fd, 256) == 0 &&
            getsockname(self->fd, (struct sockaddr *)&address, &size) == 0);
    self->port = ntohs(address.sin_port);
    require(pthread_create(&self->thread, NULL, accept_connections, self) == 0);
    return self;
}

void server_stop(server *self)
{
    shutdown(self->fd, SHUT_RDWR);
    pthread_join(self->thread, NULL);
    close(self->fd);
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    for (int i = 0; i < self->connection_count; i++) {
        shutdown(self->connections[i].fd, SHUT_RDWR);
        pthread_join(self->connections[i].thread, NULL);
        close(self->connections[i].fd);
    }
    for (int i = 0; i < self->request_count; i++) {
        free(self->requests[i].head);
        free(self->requests[i].body);
    }
    free(self);
}

int server_port(const server *self)
{
    return self->port;
}

void server_on(server *self, reply answer)
{
    pthread_mutex_lock(&self->lock);
    require(self->reply_count < MAX_REPLIES);
    self->replies[self->reply_count++] = answer;
    pthread_mutex_unlock(&self->lock);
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
    pthread_mutex_lock(&self->lock);
    int count = count_locked(self, text);
    pthread_mutex_unlock(&self->lock);
    return count;
}

void server_wait_for(server *self, const char *text, int count)
{
    pthread_mutex_lock(&self->lock);
    while (count_locked(self, text) < count)
        pthread_cond_wait(&self->changed, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

received server_request(server *self, int index)
{
    pthread_mutex_lock(&self->lock);
    received request = index < self->request_count ? self->requests[index] : (received){"", "", 0};
    pthread_mutex_unlock(&self->lock);
    return request;
}

int server_connections(server *self)
{
    pthread_mutex_lock(&self->lock);
    int count = self->connection_count;
    pthread_mutex_unlock(&self->lock);
    return count;
}
