/* A Unix socket in a new folder that only this user can enter. */
#ifndef STACK_PLUGIN_RPC_LISTENER_H
#define STACK_PLUGIN_RPC_LISTENER_H

#include <stdbool.h>
#include <sys/un.h>

typedef struct stack__rpc_listener {
    int fd; /* -1 when closed. */
    struct sockaddr_un address;
} stack__rpc_listener;

/* Tries PLUGIN_UNIX_SOCKET_DIR, TMPDIR and the system's folders in turn. Failure sets errno. */
bool stack__rpc_listener_open(stack__rpc_listener *listener);
/* Removes the socket and its folder, if it is open. Safe in a signal handler. */
void stack__rpc_listener_remove(const stack__rpc_listener *listener);
/* The same, and closes it. */
void stack__rpc_listener_close(stack__rpc_listener *listener);

#endif
