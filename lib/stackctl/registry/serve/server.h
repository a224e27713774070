/* Serves a registry folder: the provider registry, module registry and network mirror protocols. */
#ifndef STACK_STACKCTL_REGISTRY_SERVE_SERVER_H
#define STACK_STACKCTL_REGISTRY_SERVE_SERVER_H

#include "stackctl/common/httpd/httpd.h"
#include "stackctl/registry/serve/access.h"

/* Fill in the settings, with where `httpd` listens, and zero the rest. */
typedef struct registry_server {
    const char *folder;
    const char *token_file; /* NULL to let everyone in who can connect. */
    bool is_public;         /* Without a token, it may listen off loopback. */
    http_server httpd;

    int root; /* The folder, open. */
    registry_access access;
} registry_server;

/* The job must outlive the server. Stop it whether or not it started. */
bool registry_server_start(job_context *job, registry_server *server);
void registry_server_stop(registry_server *server);

#endif
