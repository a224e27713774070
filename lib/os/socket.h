/* Stream sockets. None blocks, and no child program inherits one. -1 stands for none. */
#ifndef STACK_OS_SOCKET_H
#define STACK_OS_SOCKET_H

#include <stdbool.h>
#include <stddef.h>

enum {
    /* What a transfer returns when it moves no bytes. */
    STACK__SOCKET_OVER = -1,
    STACK__SOCKET_LATER = 0,

    STACK__LOCAL_ADDRESS_SIZE = 108
};

/* Takes the numbers that the system's own headers define. */
int stack__socket_open(int family, int type, int protocol);
int stack__socket_accept(int listener);
ptrdiff_t stack__socket_receive(int fd, void *bytes, size_t room);
ptrdiff_t stack__socket_send(int fd, const void *bytes, size_t length);
void stack__socket_close(int fd);

/* Reads an IP address, with or without brackets. IPv4 comes out in its IPv6 form. */
bool stack__address_parse(unsigned char address[16], const char *text, size_t length);
bool stack__address_is_loopback(const unsigned char address[16]);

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
