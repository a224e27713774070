#include "stack/client.h"

#include "stack/setting.h"
#include "util/base/wipe.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_TIMEOUT_MS = 10000,
    /* The control plane goes on storing a report that we give up on, and stores each retry too. */
    DEFAULT_REPORT_TIMEOUT_MS = 60000,
    DEFAULT_RETRIES = 4,
    MAX_IDLE_CONNECTIONS = 64
};

static const stack__net_words words = {
    .server = "the control plane",
    .url = "api_url",
    .proxy_url = "proxy_url",
    .ca_file = "ca_file",
    .client_cert_file = "client_cert_file",
    .timeout = "the timeout",
    .allow_http = "allow_http, --allow-http or NUON_ALLOW_HTTP=1",
};

const char *stack_version(void)
{
    return STACK_BUILD_VERSION;
}

stack_client *stack_client_new(const char *api_url)
{
    stack_client *client = calloc(1, sizeof *client);
    if (!client)
        return NULL;
    if (!stack__net_client_init(&client->net, &words, MAX_IDLE_CONNECTIONS) ||
        !(client->session.monitor = stack__monitor_new())) {
        stack_client_free(client);
        return NULL;
    }
    client->timeout_ms = DEFAULT_TIMEOUT_MS;
    client->report_timeout_ms = DEFAULT_REPORT_TIMEOUT_MS;
    client->max_retries = DEFAULT_RETRIES;
    client->refuses_stale_reports = true;
    stack__client_set_api_url(client, api_url, "api_url");
    return client;
}

void stack_client_free(stack_client *client)
{
    if (!client)
        return;
    stack__net_client_destroy(&client->net);
    stack__monitor_free(client->session.monitor);
    stack__buffer_free(&client->session.token);
    stack__buffer_free(&client->session.piped);
    stack__arena_free(&client->session.outcome_arena);
    stack__arena_free(&client->arena);
    stack__buffer_free(&client->net.ca_pem);
    stack__buffer_free(&client->net.client_cert_pem);
    stack__buffer_free(&client->net.client_key_pem);
    char *settings[] = {
        client->api_token,           client->api_token_file,        client->org_id,
        client->oidc_token,          client->oidc_token_file,       client->oidc_audience,
        client->github_url,          client->github_token,          client->net.ca_file,
        client->net.ssl_cert_file,   client->net.ssl_cert_dir,      client->net.client_cert_file,
        client->net.client_key_file, client->net.proxies.always,    client->net.proxies.https,
        client->net.proxies.http,    client->net.proxies.exceptions};
    for (size_t i = 0; i < STACK__COUNT(settings); i++)
        stack__wipe_free_string(settings[i]);
    free(client);
}

static bool reaches_into_routes(const char *path)
{
    return stack__text_has_suffix(path, "/v1") || strstr(path, "/v1/installs/") ||
           strstr(path, "/v1/stack-runs/") || strstr(path, "/v1/stacks/");
}

/* No message quotes the URL, which could hold a password or a phone-home id. */
static stack_status parse_base(stack_client *client, const char *url, const char *name,
                               stack__failure *failure)
{
    stack__url base;
    int problem = stack__url_parse_base(&base, &client->arena, url);
    if (problem == ENOMEM)
        return stack__failure_no_memory(failure);
    if (problem)
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, "api_url",
            "%s must be an http:// or https:// URL with a host and no query, such "
            "as https://runner.nuon.co.",
            name);
    const char *shown = stack__url_without_user(&client->arena, url);
    if (!shown)
        return stack__failure_no_memory(failure);
    if (reaches_into_routes(base.path))
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, "api_url",
            "%s must stop before /v1, which is added to every route. Remove /v1 "
            "and anything after it.",
            name);
    client->base = base;
    client->api_url = shown;
    return STACK_OK;
}

void stack__client_set_api_url(stack_client *client, const char *url, const char *name)
{
    char *trimmed = NULL;
    stack__setting_store_text(&trimmed, "api_url", url, &client->failure);
    stack__failure failure;
    if (trimmed && parse_base(client, trimmed, name, &failure) != STACK_OK)
        stack__failure_keep_first(&client->failure, &failure);
    stack__wipe_free_string(trimmed);
}

const char *stack_client_api_url(const stack_client *client)
{
    return client && client->api_url ? client->api_url : "";
}

void stack_client_set_api_token(stack_client *client, const char *token)
{
    if (client)
        stack__setting_store_text(&client->api_token, "api_token", token, &client->failure);
}

void stack_client_set_api_token_file(stack_client *client, const char *path)
{
    if (client)
        stack__setting_store_text(&client->api_token_file, "api_token_file", path,
                                  &client->failure);
}

void stack_client_set_org_id(stack_client *client, const char *org_id)
{
    if (client)
        stack__setting_store_text(&client->org_id, "org_id", org_id, &client->failure);
}

void stack_client_set_oidc_token(stack_client *client, const char *id_token)
{
    if (client)
        stack__setting_store_text(&client->oidc_token, "oidc_token", id_token, &client->failure);
}

void stack_client_set_oidc_token_file(stack_client *client, const char *path)
{
    if (client)
        stack__setting_store_text(&client->oidc_token_file, "oidc_token_file", path,
                                  &client->failure);
}

void stack_client_set_api_token_callback(stack_client *client, stack_token_callback *callback,
                                         void *context)
{
    if (client)
        client->api_token_supplier = (stack__token_supplier){callback, context};
}

void stack_client_set_oidc_token_callback(stack_client *client, stack_token_callback *callback,
                                          void *context)
{
    if (client)
        client->oidc_token_supplier = (stack__token_supplier){callback, context};
}

void stack_client_set_ca_file(stack_client *client, const char *path)
{
    if (client)
        stack__setting_store_text(&client->net.ca_file, "ca_file", path, &client->failure);
}

void stack_client_set_client_cert_file(stack_client *client, const char *path)
{
    if (client)
        stack__setting_store_text(&client->net.client_cert_file, "client_cert_file", path,
                                  &client->failure);
}

void stack_client_set_client_key_file(stack_client *client, const char *path)
{
    if (client)
        stack__setting_store_text(&client->net.client_key_file, "client_key_file", path,
                                  &client->failure);
}

void stack_client_set_ca_pem(stack_client *client, const char *pem, size_t length)
{
    if (client)
        stack__setting_store_pem(&client->net.ca_pem, "ca_pem", (stack__text){pem, length},
                                 &client->failure);
}

void stack_client_set_client_cert_pem(stack_client *client, const char *pem, size_t length)
{
    if (client)
        stack__setting_store_pem(&client->net.client_cert_pem, "client_cert_pem",
                                 (stack__text){pem, length}, &client->failure);
}

void stack_client_set_client_key_pem(stack_client *client, const char *pem, size_t length)
{
    if (client)
        stack__setting_store_pem(&client->net.client_key_pem, "client_key_pem",
                                 (stack__text){pem, length}, &client->failure);
}

void stack_client_set_proxy_url(stack_client *client, const char *url)
{
    if (client)
        stack__setting_store_text(&client->net.proxies.always, "proxy_url", url, &client->failure);
}

void stack_client_set_timeout_ms(stack_client *client, int64_t milliseconds)
{
    if (!client)
        return;
    client->timeout_is_set = true;
    if (milliseconds >= 1 && milliseconds <= STACK__MAX_TIMEOUT_MS)
        client->timeout_ms = client->report_timeout_ms = milliseconds;
    else if (client->failure.status == STACK_OK)
        stack__failure_set(&client->failure, STACK_ERROR_INVALID, "timeout_ms",
                           "The timeout must be between 1 millisecond and 1 hour.");
}

void stack_client_set_max_retries(stack_client *client, int64_t retries)
{
    if (!client)
        return;
    client->max_retries_is_set = true;
    if (retries >= 0 && retries <= STACK__MAX_RETRIES)
        client->max_retries = retries;
    else if (client->failure.status == STACK_OK)
        stack__failure_set(&client->failure, STACK_ERROR_INVALID, "max_retries",
                           "max_retries must be between 0 and %d.", STACK__MAX_RETRIES);
}

void stack_client_set_refuse_stale_reports(stack_client *client, bool refuse)
{
    if (!client)
        return;
    client->stale_reports_is_set = true;
    client->refuses_stale_reports = refuse;
}

void stack_client_set_allow_http(stack_client *client, bool allow)
{
    if (!client)
        return;
    client->allow_http_is_set = true;
    client->net.allows_http = allow;
}

void stack_client_set_log(stack_client *client, stack_log_callback *log, void *context)
{
    if (!client)
        return;
    client->log = log;
    client->log_context = context;
}

stack_status stack__client_adopt(stack__failure *failure, const stack__net_failure *cause)
{
    static const stack_status statuses[] = {
        [STACK__NET_INVALID] = STACK_ERROR_INVALID,
        [STACK__NET_AUTH] = STACK_ERROR_AUTH,
        [STACK__NET_NOT_FOUND] = STACK_ERROR_NOT_FOUND,
        [STACK__NET_REFUSED] = STACK_ERROR_REFUSED,
        [STACK__NET_DNS] = STACK_ERROR_DNS,
        [STACK__NET_NETWORK] = STACK_ERROR_NETWORK,
        [STACK__NET_TLS] = STACK_ERROR_TLS,
        [STACK__NET_TIMEOUT] = STACK_ERROR_TIMEOUT,
        [STACK__NET_SERVER] = STACK_ERROR_SERVER,
        [STACK__NET_BAD_RESPONSE] = STACK_ERROR_BAD_RESPONSE,
        [STACK__NET_LIMIT] = STACK_ERROR_LIMIT,
    };
    if (cause->status == STACK__NET_NO_MEMORY)
        return stack__failure_no_memory(failure);
    if (cause->status == STACK__NET_CANCELLED)
        return stack__failure_cancelled(failure);
    return stack__failure_set(failure, statuses[cause->status], cause->subject, "%s",
                              cause->message);
}

stack_status stack__client_proxy(stack__url *proxy, stack__arena *arena, const stack_client *client,
                                 const stack__url *target, stack__failure *failure)
{
    stack__net_failure cause;
    return stack__net_proxy(proxy, arena, &client->net, target, &cause)
               ? STACK_OK
               : stack__client_adopt(failure, &cause);
}

stack_status stack__client_check(const stack_client *client, stack__failure *failure)
{
    if (!client)
        return stack__failure_no_memory(failure);
    *failure = client->failure;
    if (failure->status != STACK_OK)
        return failure->status;
    if (!client->api_url)
        return stack__failure_set(failure, STACK_ERROR_INVALID, "api_url",
                                  "api_url is not set. Give the control plane's base URL.");
    stack__net_failure cause;
    return stack__net_check(&client->net, &cause) ? STACK_OK : stack__client_adopt(failure, &cause);
}

stack_status stack_client_check(const stack_client *client, stack_error **error)
{
    stack__failure failure;
    stack__client_check(client, &failure);
    return stack__failure_export(&failure, error);
}
