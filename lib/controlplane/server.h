/* The control plane on libmicrohttpd, with a thread for each connection. */
#ifndef STACK_CONTROLPLANE_SERVER_H
#define STACK_CONTROLPLANE_SERVER_H

#include "controlplane/routes.h"

typedef struct stack__plane_server stack__plane_server;

/* Everything is borrowed until the server stops. */
typedef struct stack__plane_listener {
    const char *host, *port;        /* Port "0" takes a free one. */
    const char *public_url;         /* NULL to go by each request's Host header. */
    const char *cert_pem, *key_pem; /* NULL for plain HTTP. */
} stack__plane_listener;

/* NULL after appending the reason to `problem`. */
stack__plane_server *stack__plane_server_start(const stack__plane *plane,
                                               const stack__plane_listener *listener,
                                               stack__buffer *problem);
const char *stack__plane_server_url(const stack__plane_server *server);
bool stack__plane_server_is_loopback(const stack__plane_server *server);
/* Waits for requests that are being handled. */
void stack__plane_server_stop(stack__plane_server *server);

#endif
