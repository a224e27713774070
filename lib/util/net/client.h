/* What the requests of one client share: the settings for TLS and proxies, and connections. */
#ifndef STACK_UTIL_NET_CLIENT_H
#define STACK_UTIL_NET_CLIENT_H

#include "util/net/failure.h"
#include "util/net/pool.h"
#include "util/net/proxy.h"
#include "util/net/trust.h"

/* What advice calls the things that a user can change. */
typedef struct stack__net_words {
    const char *server; /* Such as "the API". */
    const char *url;
    const char *proxy_url, *ca_file; /* The setting, or else the variable that does its job. */
    /* Each is NULL if there is no such setting. */
    const char *client_cert_file;
    const char *timeout;    /* It follows "raise". */
    const char *allow_http; /* It follows "set". */
} stack__net_words;

typedef struct stack__net_client {
    /* Settings, which requests only read and the client's owner frees. Text is NULL when unset. */
    const stack__net_words *words;
    char *ca_file, *ssl_cert_file, *ssl_cert_dir;
    char *client_cert_file, *client_key_file;
    stack__buffer ca_pem, client_cert_pem, client_key_pem;
    stack__proxies proxies;
    bool allows_http;

    stack__pool pool;
    stack__trust trust; /* Filled once, under the pool's lock. */
} stack__net_client;

/* For a zeroed struct. Destroy it even if this fails. */
bool stack__net_client_init(stack__net_client *client, const stack__net_words *words,
                            int max_idle_connections);
void stack__net_client_destroy(stack__net_client *client);

/* Gives `*setting` the value of `variable`, unless it has one. */
typedef void stack__net_filler(void *context, char **setting, const char *variable);
/* Fills in the variables for proxies and certificates that all programs share. */
void stack__net_use_environment(stack__net_client *client, stack__net_filler *fill, void *context);

/* Whether the settings fit together, and their files can be read. */
bool stack__net_check(const stack__net_client *client, stack__net_failure *failure);
bool stack__net_has_certificate(const stack__net_client *client);

/* Leaves `proxy->host` NULL for a direct connection. */
bool stack__net_proxy(stack__url *proxy, stack__arena *arena, const stack__net_client *client,
                      const stack__url *target, stack__net_failure *failure);
/* Gathers the trusted certificates on first use; NULL when memory runs out. */
const stack__trust *stack__net_trust(stack__net_client *client);

#endif
