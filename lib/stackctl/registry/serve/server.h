/* Serves a registry folder: the provider registry, module registry and network mirror protocols. */
#ifndef STACK_STACKCTL_REGISTRY_SERVE_SERVER_H
#define STACK_STACKCTL_REGISTRY_SERVE_SERVER_H

#include "stackctl/common/httpd/httpd.h"
#include "stackctl/registry/serve/access.h"

/* Fill in the settings, with where `httpd` listens, and zero the rest. */
typedef struct stack__registry_server {
    const char *folder;
    const char *token_file; /* NULL to let everyone in who can connect. */
    bool is_public;         /* Without a token, it may listen off loopback. */
    stack__httpd httpd;

    int root; /* The folder, open. */
    stack__access access;
} stack__registry_server;

/* The job must outlive the server. Stop it whether or not it started. */
bool stack__registry_server_start(stack__job *job, stack__registry_server *server);
void stack__registry_server_stop(stack__registry_server *server);

#endif
