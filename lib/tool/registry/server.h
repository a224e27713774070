/* Serves a registry folder. */
#ifndef STACK_TOOL_REGISTRY_SERVER_H
#define STACK_TOOL_REGISTRY_SERVER_H

#include "tool/httpd/httpd.h"
#include "tool/registry/routes.h"

/* Fill in the settings and zero the rest. The job must outlive the server. */
typedef struct stack__registry_server {
    const char *folder;
    const char *listen;
    const char *cert_file, *key_file; /* NULL for plain HTTP. */
    const char *token_file;           /* NULL to let everyone in. */
    void (*log)(const char *line);    /* Called from many threads. */

    stack__site site;
    stack__httpd httpd;
} stack__registry_server;

bool stack__registry_server_start(stack__job *job, stack__registry_server *server);

/* Only for a server that started. */
void stack__registry_server_stop(stack__registry_server *server);

#endif
