/* A listening socket and libmicrohttpd's daemon, with a thread for each connection. */
#ifndef STACK_TOOL_HTTPD_HTTPD_H
#define STACK_TOOL_HTTPD_HTTPD_H

#include "base/buffer.h"

#include <microhttpd.h>

/* Fill in the settings, which are borrowed until the server stops, and zero the rest. */
typedef struct stack__httpd {
    const char *listen;             /* "HOST:PORT" or "[IPV6]:PORT"; port 0 takes a free one. */
    const char *cert_pem, *key_pem; /* NULL for plain HTTP. */
    MHD_AccessHandlerCallback on_request;        /* Gets the path still percent-encoded. */
    MHD_RequestCompletedCallback on_request_end; /* May be NULL. */
    void *context;

    stack__buffer url;
    bool is_loopback;
    struct MHD_Daemon *daemon;
} stack__httpd;

bool stack__httpd_is_address(const char *listen);

/* False after appending the reason to `problem`. */
bool stack__httpd_start(stack__httpd *server, stack__buffer *problem);

/* Waits for requests that are being handled. Fine for a server that did not start. */
void stack__httpd_stop(stack__httpd *server);

#endif
