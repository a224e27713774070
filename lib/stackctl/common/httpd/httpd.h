/* A listening socket and libmicrohttpd's daemon, with a thread for each connection. */
#ifndef STACK_STACKCTL_COMMON_HTTPD_HTTPD_H
#define STACK_STACKCTL_COMMON_HTTPD_HTTPD_H

#include "stackctl/common/httpd/exchange.h"
#include "util/os/wait.h"

/* Fill in the settings and zero the rest. They and the job are borrowed until the server stops. */
typedef struct stack__httpd {
    const char *listen;               /* "HOST:PORT" or "[IPV6]:PORT"; port 0 takes a free one. */
    const char *cert_file, *key_file; /* NULL for plain HTTP. */
    size_t body_limit;                /* With 0, bodies are dropped. */
    void (*handle)(stack__exchange *exchange, void *context);
    void *context;

    const char *host, *port, *cert_pem, *key_pem;
    const char *url;
    void (*log)(const char *line);
    struct MHD_Daemon *daemon;
    stack__event stopping; /* Open while there is a daemon. */
} stack__httpd;

/* The first checks the settings and reads the files, so that a mistake shows before other work. */
bool stack__httpd_prepare(stack__job *job, stack__httpd *server);
bool stack__httpd_start(stack__job *job, stack__httpd *server);

/* Waits for requests that are being handled. Fine for a server that did not start. */
void stack__httpd_stop(stack__httpd *server);

#endif
