#ifndef STACK_CLIENT_H
#define STACK_CLIENT_H

#include "stack/failure.h"
#include "util/net/pool.h"
#include "util/net/proxy.h"
#include "util/net/trust.h"

enum {
    STACK__MAX_TIMEOUT_MS = 3600 * 1000,
    STACK__MAX_RETRIES = 100
};

/* The API token that an OIDC exchange gave, shared by all of a client's calls. */
typedef struct stack__sign_in {
    stack__monitor *monitor;
    stack__buffer token;
    int64_t renew_at_ms, expires_at_ms;
    bool exchanging;
    unsigned long exchanges;    /* How many have ended. */
    stack__failure outcome;     /* Of the last one. */
    stack__arena outcome_arena; /* For its headers. */
    bool reading_pipe;
    stack__buffer piped; /* What the token file held, if it is a pipe. */
} stack__sign_in;

typedef struct stack__token_supplier {
    stack_token_callback *callback; /* NULL when unset. */
    void *context;
} stack__token_supplier;

struct stack_client {
    /* Settings, which calls only read. Text is NULL when unset. */
    stack__failure failure;
    stack__arena arena;
    const char *api_url; /* As configured, less any user name and password. */
    stack__url base;     /* Its path has no trailing slash. */
    char *api_token, *api_token_file;
    char *org_id, *oidc_token, *oidc_token_file, *oidc_audience;
    char *github_url, *github_token;
    char *ca_file, *ssl_cert_file, *ssl_cert_dir;
    char *client_cert_file, *client_key_file;
    stack__buffer ca_pem, client_cert_pem, client_key_pem;
    stack__token_supplier api_token_supplier, oidc_token_supplier;
    stack__proxies proxies;
    int64_t timeout_ms, report_timeout_ms, max_retries;
    bool refuses_stale_reports, allows_http;
    bool timeout_is_set, max_retries_is_set, stale_reports_is_set, allow_http_is_set;
    bool uses_environment, credentials_from_environment;
    stack_log_callback *log;
    void *log_context;

    /* State that calls share. */
    stack__pool pool;
    stack__sign_in session;
    stack__trust trust; /* Filled once, under the pool's lock. */
};

/* `name` is what an error calls the URL's source. */
void stack__client_set_api_url(stack_client *client, const char *url, const char *name);

bool stack__client_has_certificate(const stack_client *client);

stack_status stack__client_check(const stack_client *client, stack__failure *failure);

/* Leaves `proxy->host` NULL for a direct connection. */
stack_status stack__client_proxy(stack__url *proxy, stack__arena *arena, const stack_client *client,
                                 const stack__url *target, stack__failure *failure);
/* Gathers the trusted certificates on first use; NULL when memory runs out. */
const stack__trust *stack__client_trust(stack_client *client);

#endif
