/* The control plane's routes over HTTP. */
#ifndef STACK_TOOL_CONTROLPLANE_SERVER_H
#define STACK_TOOL_CONTROLPLANE_SERVER_H

#include "tool/controlplane/routes.h"
#include "tool/httpd/httpd.h"

typedef struct stack__plane_server {
    stack__plane plane;
    const char *public_url; /* NULL to go by each request's Host header. */
    stack__httpd httpd;     /* Set where it listens; stop it with stack__httpd_stop. */
} stack__plane_server;

/* False after appending the reason to `problem`. */
bool stack__plane_server_start(stack__plane_server *server, stack__buffer *problem);

#endif
