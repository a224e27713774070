#ifndef STACK_CLIENT_H
#define STACK_CLIENT_H

#include "stack/failure.h"
#include "util/net/client.h"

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
    stack__token_supplier api_token_supplier, oidc_token_supplier;
    int64_t timeout_ms, report_timeout_ms, max_retries;
    bool refuses_stale_reports;
    bool timeout_is_set, max_retries_is_set, stale_reports_is_set, allow_http_is_set;
    bool uses_environment, credentials_from_environment;
    stack_log_callback *log;
    void *log_context;

    /* State that calls share. */
    stack__net_client net; /* With the settings for TLS and proxies. */
    stack__sign_in session;
};

/* `name` is what an error calls the URL's source. */
void stack__client_set_api_url(stack_client *client, const char *url, const char *name);

stack_status stack__client_check(const stack_client *client, stack__failure *failure);

/* Leaves `proxy->host` NULL for a direct connection. */
stack_status stack__client_proxy(stack__url *proxy, stack__arena *arena, const stack_client *client,
                                 const stack__url *target, stack__failure *failure);
/* Makes a failure of the network layer libstack's, with the same message. Returns its status. */
stack_status stack__client_adopt(stack__failure *failure, const stack__net_failure *cause);

#endif
