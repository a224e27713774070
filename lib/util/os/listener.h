/* Listening sockets, with the conventions of util/os/socket.h. */
#ifndef STACK_UTIL_OS_LISTENER_H
#define STACK_UTIL_OS_LISTENER_H

#include "util/os/socket.h"

enum {
    STACK__LOCAL_ADDRESS_SIZE = 108
};

int stack__socket_accept(int listener);

typedef struct stack__tcp_listener {
    int fd;
    unsigned port; /* The one that was taken, where 0 was asked for. */
    bool is_loopback;
} stack__tcp_listener;

/* Returns NULL, or why it cannot listen. */
const char *stack__tcp_listen(stack__tcp_listener *listener, const char *host, const char *port);

/* On 127.0.0.1. Returns 0 or an errno value. */
int stack__tcp_listen_locally(stack__tcp_listener *listener, unsigned port);

/* Where a plugin waits for its host: a Unix socket in a new folder that only this user can enter,
 * or on Windows a loopback port, which any user can reach. */
typedef struct stack__local_listener {
    int fd;
    const char *network;                     /* As go-plugin names it. */
    char address[STACK__LOCAL_ADDRESS_SIZE]; /* UTF-8, with no "|" and no line break. */
} stack__local_listener;

/* Tries PLUGIN_UNIX_SOCKET_DIR, TMPDIR and the system's folders in turn, or the ports from
 * PLUGIN_MIN_PORT to PLUGIN_MAX_PORT. Failure sets errno, and the text says what to do about it. */
bool stack__local_listener_open(stack__local_listener *listener);
extern const char stack__local_listener_failure[];
/* Removes what it left on the disk, if it is open. Safe in a signal handler. */
void stack__local_listener_remove(const stack__local_listener *listener);
/* The same, and closes it. */
void stack__local_listener_close(stack__local_listener *listener);

#endif
