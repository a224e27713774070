#include "util/base/text.h"
#include "util/os/environment.h"
#include "util/os/listener.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

const char stack__local_listener_failure[] =
    "no port of 127.0.0.1 from PLUGIN_MIN_PORT to PLUGIN_MAX_PORT could be opened";

/* 0 if it is unset, and more than any port if it is not a number. */
static unsigned long read_port(const char *name)
{
    const char *text = stack__env_get(name);
    return !text                                       ? 0
           : stack__text_has_only(text, STACK__DIGITS) ? strtoul(text, NULL, 10)
                                                       : UINT16_MAX + 1;
}

bool stack__local_listener_open(stack__local_listener *listener)
{
    /* Without a range, as under -debug, port 0 leaves the choice to the system. */
    unsigned long port = read_port("PLUGIN_MIN_PORT"), last = read_port("PLUGIN_MAX_PORT");
    *listener = (stack__local_listener){.fd = -1, .network = "tcp"};
    stack__tcp_listener tcp = {.fd = -1};
    int problem = EINVAL;
    for (; problem && port <= last && last <= UINT16_MAX; port++)
        problem = stack__tcp_listen_locally(&tcp, (unsigned)port);
    if (problem) {
        errno = problem;
        return false;
    }
    listener->fd = tcp.fd;
    snprintf(listener->address, sizeof listener->address, "127.0.0.1:%u", tcp.port);
    return true;
}

void stack__local_listener_remove(const stack__local_listener *listener)
{
    (void)listener;
}

void stack__local_listener_close(stack__local_listener *listener)
{
    stack__socket_close(listener->fd);
    listener->fd = -1;
}
