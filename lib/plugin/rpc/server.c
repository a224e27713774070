/* The I/O thread: starts the plugin, serves its connections and decides when it ends. */
#include "plugin/rpc/rpc.h"

#include "plugin/rpc/connection.h"
#include "plugin/rpc/launch.h"
#include "plugin/rpc/log.h"
#include "plugin/rpc/tls.h"
#include "plugin/rpc/workers.h"
#include "util/os/clock.h"
#include "util/os/environment.h"
#include "util/os/signals.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CONNECTIONS = 256,
    /* Under -debug, past which idle ones are closed. Each may hold provider data, with its own
     * descriptors. */
    MAX_KEPT = 128,
    MAX_UNAUTHENTICATED = 16, /* Connections that are not admitted yet. */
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

_Static_assert(WATCH_CONNECTIONS + MAX_CONNECTIONS <= STACK__MAX_WATCHES, "too many to wait for");

typedef struct server {
    bool debugging;
    stack__rpc_dispatcher dispatcher;
    stack__rpc_workers *workers;
    stack__event wake;
    stack__local_listener listener;
    stack__rpc_tls tls;
    int64_t now, accept_after, give_up_at;
    size_t count;
    stack__rpc_connection connections[MAX_CONNECTIONS]; /* Oldest first. */
    stack__wait_item watched[WATCH_CONNECTIONS + MAX_CONNECTIONS];
} server;

/* ---- Connections ---- */

static size_t count_unauthenticated(const server *self)
{
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++)
        count += !stack__rpc_connection_admitted(&self->connections[i]);
    return count;
}

/* Its index, or `count` if there is none. */
static size_t oldest_unauthenticated(const server *self)
{
    size_t i = 0;
    while (i < self->count && stack__rpc_connection_admitted(&self->connections[i]))
        i++;
    return i;
}

static int64_t admission_deadline(const server *self)
{
    size_t oldest = oldest_unauthenticated(self);
    return oldest < self->count ? self->connections[oldest].accepted_ms + ADMISSION_MS
                                : STACK__FOREVER;
}

static void drop(server *self, size_t index)
{
    stack__rpc_connection *connection = &self->connections[index];
    bool was_host = !self->debugging && stack__rpc_connection_admitted(connection);
    stack__rpc_connection_close(connection);
    self->count--;
    memmove(connection, connection + 1, (self->count - index) * sizeof *connection);
    if (was_host && count_unauthenticated(self) == self->count)
        self->dispatcher.stopping = true;
}

/* An attached Terraform opens a connection for each use of a provider block, and neither closes it
 * nor says that it has done with it. So the one that has been idle longest gives way. */
static bool drop_abandoned(server *self)
{
    size_t chosen = self->count;
    for (size_t i = 0; self->debugging && i < self->count; i++) {
        const stack__rpc_connection *connection = &self->connections[i];
        if (!stack__rpc_connection_replying(connection) &&
            (chosen == self->count || connection->active_ms < self->connections[chosen].active_ms))
            chosen = i;
    }
    if (chosen == self->count)
        return false;
    drop(self, chosen);
    return true;
}

static void accept_connection(server *self)
{
    errno = 0;
    int fd = stack__socket_accept(self->listener.fd);
    if (fd < 0) {
        /* Out of descriptors, the listener stays readable. */
        if (errno != EMFILE || !drop_abandoned(self))
            self->accept_after = self->now + ACCEPT_PAUSE_MS;
        return;
    }
    /* The oldest makes room, so that idle unauthenticated peers cannot lock the host out. */
    if (count_unauthenticated(self) == MAX_UNAUTHENTICATED)
        drop(self, oldest_unauthenticated(self));
    while (self->count >= MAX_KEPT && drop_abandoned(self))
        ;
    /* Left waiting, the peer would hang without a word. */
    if (self->count == MAX_CONNECTIONS) {
        stack__rpc_report_refusal(MAX_CONNECTIONS);
        stack__socket_close(fd);
    } else if (stack__rpc_connection_open(&self->connections[self->count], fd, self->tls.context,
                                          &self->dispatcher)) {
        self->connections[self->count++].active_ms = self->now;
    }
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

static int64_t next_deadline(const server *self)
{
    int64_t deadline = admission_deadline(self);
    if (self->give_up_at < deadline)
        deadline = self->give_up_at;
    if (self->accept_after > self->now && self->accept_after < deadline)
        deadline = self->accept_after;
    return deadline;
}

static void wait_for_events(server *self)
{
    bool accepting = self->now >= self->accept_after;
    bool hosted = !self->debugging && !self->dispatcher.stopping;
    stack__wait_item *watched = self->watched;
    watched[WATCH_WAKE] = (stack__wait_item){.fd = self->wake.fd};
    watched[WATCH_LISTENER] = (stack__wait_item){.fd = accepting ? self->listener.fd : -1};
    /* The host holds the other end of standard output, even before it connects. */
    watched[WATCH_HOST] =
        (stack__wait_item){hosted ? stack__output_reader_fd() : -1, STACK__WAIT_HUNG_UP, false};
    for (size_t i = 0; i < self->count; i++) {
        const stack__rpc_connection *connection = &self->connections[i];
        watched[WATCH_CONNECTIONS + i] = (stack__wait_item){
            connection->fd,
            connection->blocked ? STACK__WAIT_READABLE_OR_WRITABLE : STACK__WAIT_READABLE, false};
    }
    stack__wait_any(watched, WATCH_CONNECTIONS + self->count, next_deadline(self));
    self->now = stack__clock_now_ms();
}

static void handle_events(server *self)
{
    if (self->watched[WATCH_WAKE].ready) {
        stack__event_clear(&self->wake);
        finish_calls(self);
    }
    /* Backwards, since dropping one moves those after it. */
    for (size_t i = self->count; i-- > 0;) {
        stack__rpc_connection *connection = &self->connections[i];
        bool ready = self->watched[WATCH_CONNECTIONS + i].ready;
        if (ready || stack__rpc_connection_replying(connection))
            connection->active_ms = self->now;
        if ((ready && !stack__rpc_connection_read(connection)) ||
            !stack__rpc_connection_write(connection))
            drop(self, i);
    }
    while (admission_deadline(self) <= self->now)
        drop(self, oldest_unauthenticated(self));
    if (self->watched[WATCH_LISTENER].ready)
        accept_connection(self);
    if (self->watched[WATCH_HOST].ready || stack__signals_stopping())
        self->dispatcher.stopping = true;
}

static void begin_stopping(server *self)
{
    self->give_up_at = self->now + GRACE_MS;
    stack__local_listener_close(&self->listener);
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
    self->now = stack__clock_now_ms();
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
    const char *host_certificate = debug_address ? NULL : stack__env_get("PLUGIN_CLIENT_CERT");
    bool secure = host_certificate != NULL;
    if (secure && !stack__rpc_tls_trust(&self->tls, host_certificate))
        return stack__rpc_refuse_launch("PLUGIN_CLIENT_CERT is not a certificate in PEM form", 0);
    if (secure && !stack__rpc_tls_identify(&self->tls))
        return stack__rpc_refuse_launch("OpenSSL could not make a key and certificate", 0);
    if (!stack__local_listener_open(&self->listener))
        return stack__rpc_refuse_launch(stack__local_listener_failure, errno);

    if (debug_address)
        return stack__rpc_announce_reattach(&self->listener, debug_address);
    if (!stack__rpc_announce(&self->listener, &self->tls.certificate))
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
    stack__event_close(&self->wake);
    free(self);
}

static server *new_server(const stack__rpc_service *service, bool debugging)
{
    server *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->debugging = debugging;
    self->give_up_at = STACK__FOREVER;
    self->listener.fd = -1;
    if (!stack__event_open(&self->wake) || !(self->workers = stack__rpc_workers_new(&self->wake))) {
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
    /* Terraform shows its user a plugin's standard error only from a line that starts this way. */
    static const char notice[] = "panic: the provider crashed";
    static const char advice[] = "To see where, run it with -debug under a debugger, or build it "
                                 "with -fsanitize=address.";
    stack__signals_catch(&(stack__signal_plan){.stop = &self->wake,
                                               .interrupt_stops = self->debugging,
                                               .hangup_stops = true,
                                               .crash_notice = notice,
                                               .crash_advice = advice,
                                               .listener = &self->listener});
    bool started = start(self, debug_address);
    if (started)
        run(self);
    stack__local_listener_close(&self->listener);
    stack__rpc_tls_free(&self->tls);
    if (self->dispatcher.running) {
        /* Its worker may yet use the rest, so that stays. */
        stack__rpc_log(STACK__RPC_ERROR, NULL, "Exiting with a call that ignored its cancellation");
        return EXIT_FAILURE;
    }
    stack__signals_restore();
    free_server(self);
    return started ? EXIT_SUCCESS : EXIT_FAILURE;
}
