/* A listening socket and libmicrohttpd's daemon, with a thread for each connection. */
#ifndef STACK_STACKCTL_COMMON_HTTPD_HTTPD_H
#define STACK_STACKCTL_COMMON_HTTPD_HTTPD_H

#include "stackctl/common/httpd/exchange.h"
#include "util/os/wait.h"

/* Fill in the settings and zero the rest. They and the job are borrowed until the server stops. */
typedef struct http_server {
    const char *listen;               /* "HOST:PORT" or "[IPV6]:PORT"; port 0 takes a free one. */
    const char *cert_file, *key_file; /* NULL for plain HTTP. */
    size_t body_limit;                /* With 0, bodies are dropped. */
    void (*handle)(http_exchange *exchange, void *context);
    void *context;

    const char *host, *port, *cert_pem, *key_pem;
    const char *url;
    void (*log)(const char *line);
    struct MHD_Daemon *daemon;
    stack__event stopping; /* Open while there is a daemon. */
} http_server;

/* The first checks the settings and reads the files, so that a mistake shows before other work. */
bool httpd_prepare(job_context *job, http_server *server);
bool httpd_start(job_context *job, http_server *server);

/* Waits for requests that are being handled. Fine for a server that did not start. */
void httpd_stop(http_server *server);

#endif
