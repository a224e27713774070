/* Stream sockets. None blocks, and no child program inherits one. -1 stands for none. */
#ifndef STACK_UTIL_OS_SOCKET_H
#define STACK_UTIL_OS_SOCKET_H

#include <stdbool.h>
#include <stddef.h>

enum {
    /* What a transfer returns when it moves no bytes. */
    STACK__SOCKET_OVER = -1,
    STACK__SOCKET_LATER = 0
};

/* Takes the numbers that the system's own headers define. */
int stack__socket_open(int family, int type, int protocol);
ptrdiff_t stack__socket_receive(int fd, void *bytes, size_t room);
ptrdiff_t stack__socket_send(int fd, const void *bytes, size_t length);
void stack__socket_close(int fd);
/* Runs `work` so that its writes to a closed socket fail, whatever the process's handlers are. */
void stack__socket_guard_writes(void (*work)(void *context), void *context);

/* Reads an IP address, with or without brackets. IPv4 comes out in its IPv6 form. */
bool stack__address_parse(unsigned char address[16], const char *text, size_t length);
bool stack__address_is_loopback(const unsigned char address[16]);

#endif
