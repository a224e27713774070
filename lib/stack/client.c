#include "stack/client.h"

#include "stack/setting.h"
#include "util/base/wipe.h"
#include "util/os/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_TIMEOUT_MS = 10000,
    /* The control plane goes on storing a report that we give up on, and stores each retry too. */
    DEFAULT_REPORT_TIMEOUT_MS = 60000,
    DEFAULT_RETRIES = 4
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
    if (!stack__pool_init(&client->pool) || !(client->session.monitor = stack__monitor_new())) {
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
    stack__pool_destroy(&client->pool);
    stack__monitor_free(client->session.monitor);
    stack__buffer_free(&client->session.token);
    stack__buffer_free(&client->session.piped);
    stack__arena_free(&client->session.outcome_arena);
    stack__trust_free(&client->trust);
    stack__arena_free(&client->arena);
    stack__buffer_free(&client->ca_pem);
    stack__buffer_free(&client->client_cert_pem);
    stack__buffer_free(&client->client_key_pem);
    char *settings[] = {
        client->api_token,       client->api_token_file,    client->org_id,
        client->oidc_token,      client->oidc_token_file,   client->oidc_audience,
        client->github_url,      client->github_token,      client->ca_file,
        client->ssl_cert_file,   client->ssl_cert_dir,      client->client_cert_file,
        client->client_key_file, client->proxies.always,    client->proxies.https,
        client->proxies.http,    client->proxies.exceptions};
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
    int problem = stack__url_parse(&base, &client->arena, url);
    if (problem == ENOMEM)
        return stack__failure_no_memory(failure);
    if (problem || strpbrk(url, "?#"))
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, "api_url",
            "%s must be an http:// or https:// URL with a host and no query, such "
            "as https://runner.nuon.co.",
            name);
    size_t length = strlen(base.path);
    while (length > 0 && base.path[length - 1] == '/')
        length--;
    base.path = stack__arena_copy(&client->arena, base.path, length);
    const char *shown = stack__url_without_user(&client->arena, url);
    if (!base.path || !shown)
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
        stack__setting_store_text(&client->ca_file, "ca_file", path, &client->failure);
}

void stack_client_set_client_cert_file(stack_client *client, const char *path)
{
    if (client)
        stack__setting_store_text(&client->client_cert_file, "client_cert_file", path,
                                  &client->failure);
}

void stack_client_set_client_key_file(stack_client *client, const char *path)
{
    if (client)
        stack__setting_store_text(&client->client_key_file, "client_key_file", path,
                                  &client->failure);
}

void stack_client_set_ca_pem(stack_client *client, const char *pem, size_t length)
{
    if (client)
        stack__setting_store_pem(&client->ca_pem, "ca_pem", (stack__text){pem, length},
                                 &client->failure);
}

void stack_client_set_client_cert_pem(stack_client *client, const char *pem, size_t length)
{
    if (client)
        stack__setting_store_pem(&client->client_cert_pem, "client_cert_pem",
                                 (stack__text){pem, length}, &client->failure);
}

void stack_client_set_client_key_pem(stack_client *client, const char *pem, size_t length)
{
    if (client)
        stack__setting_store_pem(&client->client_key_pem, "client_key_pem",
                                 (stack__text){pem, length}, &client->failure);
}

void stack_client_set_proxy_url(stack_client *client, const char *url)
{
    if (client)
        stack__setting_store_text(&client->proxies.always, "proxy_url", url, &client->failure);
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
    client->allows_http = allow;
}

void stack_client_set_log(stack_client *client, stack_log_callback *log, void *context)
{
    if (!client)
        return;
    client->log = log;
    client->log_context = context;
}

static bool check_file(const char *name, const char *path, stack__failure *failure)
{
    if (!path)
        return true;
    stack__fs_info info;
    int problem = stack__fs_check_access(path, STACK__FS_TO_READ);
    if (!problem && !(problem = stack__fs_describe(&info, path)) && info.kind == STACK__FS_FOLDER)
        problem = EISDIR;
    if (strstr(path, "-----BEGIN"))
        stack__failure_set(failure, STACK_ERROR_INVALID, name,
                           "%s holds PEM text. Give the path of a file instead.", name);
    else if (problem)
        stack__failure_file(failure, STACK_ERROR_INVALID, name, path, problem);
    else
        return true;
    return false;
}

/* A setting that is named `stem` and _file, or `stem` and _pem. */
static bool check_one_form(const char *stem, const char *path, const stack__buffer *pem,
                           stack__failure *failure)
{
    char name[sizeof "client_cert_file"];
    snprintf(name, sizeof name, "%s_file", stem);
    if (!path || pem->length == 0)
        return check_file(name, path, failure);
    stack__failure_set(failure, STACK_ERROR_INVALID, name,
                       "%s and %s_pem are both set. Set only one.", name, stem);
    return false;
}

static stack_status parse_proxy(stack__url *proxy, stack__arena *arena, stack__proxy_choice choice,
                                stack__failure *failure)
{
    *proxy = (stack__url){0};
    int problem = choice.url ? stack__url_parse_proxy(proxy, arena, choice.url) : 0;
    if (problem == ENOMEM)
        return stack__failure_no_memory(failure);
    if (problem)
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, "proxy_url",
            "%s is not a proxy's URL. Write it as http://host:port; https and "
            "socks5 work too, and user:password@ may come before the host. In a "
            "password, write / as %%2F, ? as %%3F and # as %%23.",
            choice.setting);
    return STACK_OK;
}

static stack_status check_proxy_url(const stack_client *client, stack__failure *failure)
{
    stack__url proxy;
    stack__arena arena = {0};
    const stack__proxy_choice choice = {client->proxies.always, "proxy_url"};
    stack_status status = parse_proxy(&proxy, &arena, choice, failure);
    stack__arena_free(&arena);
    return status;
}

stack_status stack__client_proxy(stack__url *proxy, stack__arena *arena, const stack_client *client,
                                 const stack__url *target, stack__failure *failure)
{
    return parse_proxy(proxy, arena, stack__proxy_choose(&client->proxies, target), failure);
}

bool stack__client_has_certificate(const stack_client *client)
{
    return client->client_cert_file || client->client_cert_pem.length;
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
    if (client->client_key_file && !stack__client_has_certificate(client))
        return stack__failure_set(failure, STACK_ERROR_INVALID, "client_key_file",
                                  "client_key_file is set without client_cert_file. Set both.");
    if (client->client_key_pem.length && !stack__client_has_certificate(client))
        return stack__failure_set(failure, STACK_ERROR_INVALID, "client_key_pem",
                                  "client_key_pem is set without client_cert_pem. Set both.");
    if (!check_one_form("ca", client->ca_file, &client->ca_pem, failure) ||
        !check_one_form("client_cert", client->client_cert_file, &client->client_cert_pem,
                        failure) ||
        !check_one_form("client_key", client->client_key_file, &client->client_key_pem, failure))
        return failure->status;
    return check_proxy_url(client, failure);
}

stack_status stack_client_check(const stack_client *client, stack_error **error)
{
    stack__failure failure;
    stack__client_check(client, &failure);
    return stack__failure_export(&failure, error);
}

const stack__trust *stack__client_trust(stack_client *client)
{
    stack__trust *trust = &client->trust;
    stack__monitor_enter(client->pool.monitor);
    bool found = trust->found || stack__trust_find(trust, &client->ca_pem, client->ca_file,
                                                   client->ssl_cert_file, client->ssl_cert_dir);
    if (!found)
        stack__trust_free(trust);
    stack__monitor_leave(client->pool.monitor);
    return found ? trust : NULL;
}
