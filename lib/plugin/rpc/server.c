/* The I/O thread: starts the plugin, serves its connections and decides when it ends. */
#include "plugin/rpc/rpc.h"

#include "base/clock.h"
#include "plugin/rpc/connection.h"
#include "plugin/rpc/launch.h"
#include "plugin/rpc/listener.h"
#include "plugin/rpc/log.h"
#include "plugin/rpc/signals.h"
#include "plugin/rpc/tls.h"
#include "plugin/rpc/workers.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MAX_CONNECTIONS = 256,
    MAX_STRANGERS = 16, /* Connections that are not admitted yet. */
    ADMISSION_MS = 10000,
    /* For cancelled calls to return: time enough to stop a child process politely, then kill it. */
    GRACE_MS = 10000,
    ACCEPT_PAUSE_MS = 100
};

enum {
    WATCH_WAKE,
    WATCH_LISTENER,
    WATCH_HOST,
    WATCH_CONNECTIONS
};

#define NEVER INT64_MAX

typedef struct server {
    bool debugging;
    stack__rpc_dispatcher dispatcher;
    stack__rpc_workers *workers;
    stack__rpc_event wake;
    stack__rpc_listener listener;
    stack__rpc_tls tls;
    int64_t now, accept_after, give_up_at;
    size_t count;
    stack__rpc_connection connections[MAX_CONNECTIONS]; /* Oldest first. */
    struct pollfd watched[WATCH_CONNECTIONS + MAX_CONNECTIONS];
} server;

/* ---- Connections ---- */

static size_t count_strangers(const server *self)
{
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++)
        count += !stack__rpc_connection_admitted(&self->connections[i]);
    return count;
}

/* Its index, or `count` if there is none. */
static size_t oldest_stranger(const server *self)
{
    size_t i = 0;
    while (i < self->count && stack__rpc_connection_admitted(&self->connections[i]))
        i++;
    return i;
}

static int64_t admission_deadline(const server *self)
{
    size_t oldest = oldest_stranger(self);
    return oldest < self->count ? self->connections[oldest].accepted_ms + ADMISSION_MS : NEVER;
}

static void drop(server *self, size_t index)
{
    stack__rpc_connection *connection = &self->connections[index];
    bool was_host = !self->debugging && stack__rpc_connection_admitted(connection);
    stack__rpc_connection_close(connection);
    self->count--;
    memmove(connection, connection + 1, (self->count - index) * sizeof *connection);
    if (was_host && count_strangers(self) == self->count)
        self->dispatcher.stopping = true;
}

static void accept_connection(server *self)
{
    int fd = accept4(self->listener.fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0) {
        /* Out of descriptors, the listener stays readable. */
        self->accept_after = self->now + ACCEPT_PAUSE_MS;
        return;
    }
    /* The oldest makes room, so that idle strangers cannot lock the host out. */
    if (count_strangers(self) == MAX_STRANGERS)
        drop(self, oldest_stranger(self));
    if (stack__rpc_connection_open(&self->connections[self->count], fd, self->tls.context,
                                   &self->dispatcher))
        self->count++;
}

/* ---- The loop ---- */

static bool start_call(void *workers, stack__rpc_call *call)
{
    return stack__rpc_workers_submit(workers, call);
}

static void finish_calls(server *self)
{
    stack__rpc_call *call = stack__rpc_workers_collect(self->workers);
    for (stack__rpc_call *next; call; call = next) {
        next = call->next_queued;
        stack__rpc_channel_finish(call);
    }
}

static int wait_ms(const server *self)
{
    int64_t deadline = admission_deadline(self);
    if (self->give_up_at < deadline)
        deadline = self->give_up_at;
    if (self->accept_after > self->now && self->accept_after < deadline)
        deadline = self->accept_after;
    if (deadline == NEVER)
        return -1;
    return deadline > self->now ? (int)(deadline - self->now) : 0;
}

static void wait_for_events(server *self)
{
    bool accepting = self->count < MAX_CONNECTIONS && self->now >= self->accept_after;
    bool hosted = !self->debugging && !self->dispatcher.stopping;
    struct pollfd *watched = self->watched;
    watched[WATCH_WAKE] = (struct pollfd){self->wake.fd, POLLIN, 0};
    watched[WATCH_LISTENER] = (struct pollfd){accepting ? self->listener.fd : -1, POLLIN, 0};
    /* The host holds the other end of standard output, even before it connects. */
    watched[WATCH_HOST] = (struct pollfd){hosted ? STDOUT_FILENO : -1, 0, 0};
    for (size_t i = 0; i < self->count; i++) {
        const stack__rpc_connection *connection = &self->connections[i];
        watched[WATCH_CONNECTIONS + i] =
            (struct pollfd){connection->fd, connection->blocked ? POLLIN | POLLOUT : POLLIN, 0};
    }
    poll(watched, WATCH_CONNECTIONS + self->count, wait_ms(self));
    self->now = stack__now_ms();
}

static void handle_events(server *self)
{
    if (self->watched[WATCH_WAKE].revents) {
        stack__rpc_event_clear(&self->wake);
        finish_calls(self);
    }
    /* Backwards, since dropping one moves those after it. */
    for (size_t i = self->count; i-- > 0;) {
        stack__rpc_connection *connection = &self->connections[i];
        bool ready = self->watched[WATCH_CONNECTIONS + i].revents;
        if ((ready && !stack__rpc_connection_read(connection)) ||
            !stack__rpc_connection_write(connection))
            drop(self, i);
    }
    while (admission_deadline(self) <= self->now)
        drop(self, oldest_stranger(self));
    if (self->watched[WATCH_LISTENER].revents)
        accept_connection(self);
    if (self->watched[WATCH_HOST].revents || stack__rpc_signals_ending())
        self->dispatcher.stopping = true;
}

static void begin_stopping(server *self)
{
    self->give_up_at = self->now + GRACE_MS;
    stack__rpc_listener_close(&self->listener);
    for (size_t i = 0; i < self->count; i++) {
        if (self->connections[i].channel)
            stack__rpc_channel_cancel(self->connections[i].channel);
    }
}

static bool has_work(const server *self)
{
    for (size_t i = 0; i < self->count; i++) {
        if (stack__rpc_connection_replying(&self->connections[i]))
            return true;
    }
    return self->dispatcher.running > 0;
}

static void run(server *self)
{
    self->now = stack__now_ms();
    while (!self->dispatcher.stopping) {
        wait_for_events(self);
        handle_events(self);
    }
    /* Cancelled calls still get their replies out: they may hold a half-made resource's state. */
    begin_stopping(self);
    while (has_work(self) && self->now < self->give_up_at) {
        wait_for_events(self);
        handle_events(self);
    }
    while (self->count)
        drop(self, self->count - 1);
}

/* ---- Starting and ending ---- */

static bool start(server *self, const char *debug_address)
{
    const char *host_certificate = debug_address ? NULL : getenv("PLUGIN_CLIENT_CERT");
    bool secure = host_certificate && *host_certificate;
    if (secure && !stack__rpc_tls_trust(&self->tls, host_certificate))
        return stack__rpc_refuse_launch("PLUGIN_CLIENT_CERT is not a certificate in PEM form", 0);
    if (secure && !stack__rpc_tls_identify(&self->tls))
        return stack__rpc_refuse_launch("OpenSSL could not make a key and certificate", 0);
    if (!stack__rpc_listener_open(&self->listener))
        return stack__rpc_refuse_launch(
            "set TMPDIR to a writable folder with a short path; making a socket failed", errno);

    const char *path = self->listener.address.sun_path;
    if (debug_address)
        return stack__rpc_announce_reattach(path, debug_address);
    if (!stack__rpc_announce(path, &self->tls.certificate))
        return false;
    if (secure && !stack__rpc_tls_prepare(&self->tls)) {
        stack__rpc_log(STACK__RPC_ERROR, NULL, "OpenSSL could not set up TLS");
        return false;
    }
    return true;
}

static void free_server(server *self)
{
    stack__rpc_workers_free(self->workers);
    stack__rpc_event_close(&self->wake);
    free(self);
}

static server *new_server(const stack__rpc_service *service, bool debugging)
{
    server *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->debugging = debugging;
    self->give_up_at = NEVER;
    self->listener.fd = -1;
    if (!stack__rpc_event_open(&self->wake) ||
        !(self->workers = stack__rpc_workers_new(&self->wake))) {
        free_server(self);
        return NULL;
    }
    self->dispatcher =
        (stack__rpc_dispatcher){.service = service, .start = start_call, .runner = self->workers};
    return self;
}

int stack__rpc_serve(const stack__rpc_service *service, const char *debug_address)
{
    if (!debug_address && !stack__rpc_launched_by_host())
        return EXIT_FAILURE;
    server *self = new_server(service, debug_address != NULL);
    if (!self) {
        stack__rpc_refuse_launch("it has no memory or no file descriptors", errno);
        return EXIT_FAILURE;
    }
    stack__rpc_signals_catch(&self->wake, &self->listener, self->debugging);
    bool started = start(self, debug_address);
    if (started)
        run(self);
    stack__rpc_listener_close(&self->listener);
    stack__rpc_tls_free(&self->tls);
    if (self->dispatcher.running) {
        /* Its worker may yet use the rest, so that stays. */
        stack__rpc_log(STACK__RPC_ERROR, NULL, "Exiting with a call that ignored its cancellation");
        return EXIT_FAILURE;
    }
    stack__rpc_signals_restore();
    free_server(self);
    return started ? EXIT_SUCCESS : EXIT_FAILURE;
}
