/* Makes the client that all calls share, from the provider block. */
#include "plugin/rest/exchange.h"
#include "util/base/duration.h"
#include "util/os/environment.h"

#include <errno.h>
#include <string.h>

enum {
    DEFAULT_TIMEOUT_MS = 60 * 1000,
    DEFAULT_CONNECT_TIMEOUT_MS = 10 * 1000,
    MAX_TIMEOUT_MS = 3600 * 1000,
    /* A wrong `url` should fail soon, but an API that says that it is busy is worth a long wait. */
    DEFAULT_RETRIES = 4,
    DEFAULT_RETRIES_WHEN_BUSY = 15,
    MAX_RETRIES = 100,
    /* One for each call that can run at once, or libcurl would close some between requests. */
    MAX_IDLE_CONNECTIONS = 512
};

static bool read_url(stack_tf_call *call, stack__rest_client *client, const stack_tf_value *config)
{
    const char *text = stack__rest_setting_text(call, config, "url");
    if (stack_tf_failed(call))
        return false;
    int problem = text ? stack__url_parse_base(&client->base, &call->scope.arena, text) : EINVAL;
    /* No message quotes the URL, which could hold a password. */
    if (problem == ENOMEM)
        call->scope.arena.failed = true;
    else if (problem)
        stack__rest_refuse_setting(call, config, "url",
                                   "must be an http:// or https:// URL with a host and no query, "
                                   "such as https://api.example.com/v1.");
    else if (client->base.user || client->base.password)
        stack__rest_refuse_setting(call, config, "url",
                                   "holds a user name or a password, which Terraform would show. "
                                   "Remove it from the URL.");
    return !stack_tf_failed(call);
}

static void read_limits(stack_tf_call *call, stack__rest_client *client,
                        const stack_tf_value *config)
{
    const char *timeout = stack__rest_setting_text(call, config, "timeout");
    client->timeout_ms =
        timeout ? stack__duration_ms(timeout, strlen(timeout)) : DEFAULT_TIMEOUT_MS;
    client->connect_timeout_ms = timeout ? client->timeout_ms : DEFAULT_CONNECT_TIMEOUT_MS;
    if (client->timeout_ms == 0 || client->timeout_ms > MAX_TIMEOUT_MS)
        stack__rest_refuse_setting(call, config, "timeout",
                                   "must be a duration between 1ms and 1h with the units ms, s, m "
                                   "and h, such as \"90s\".");

    const stack_tf_value *retries = stack__rest_setting(config, "max_retries");
    bool is_set = retries && !stack_tf_is_null(retries, NULL);
    client->max_retries = is_set ? stack_tf_int(retries, NULL) : DEFAULT_RETRIES;
    client->max_retries_when_busy = is_set ? client->max_retries : DEFAULT_RETRIES_WHEN_BUSY;
    if (client->max_retries < 0 || client->max_retries > MAX_RETRIES)
        stack__rest_refuse_setting(call, config, "max_retries", "must be between 0 and 100.");
}

static void fill(void *arena, char **setting, const char *variable)
{
    const char *text = *setting ? NULL : stack__env_get(variable);
    if (!text)
        return;
    size_t length = strlen(text);
    text = stack__text_trim(text, &length);
    *setting = stack__arena_copy(arena, text, length);
}

static void read_network(stack_tf_call *call, stack__rest_client *client,
                         const stack_tf_value *config)
{
    stack__arena *arena = &call->scope.arena;
    stack__net_client *net = &client->net;
    net->ca_file = stack__rest_setting_text(call, config, "ca_file");
    net->client_cert_file = stack__rest_setting_text(call, config, "client_cert_file");
    net->client_key_file = stack__rest_setting_text(call, config, "client_key_file");
    net->proxies.always = stack__rest_setting_text(call, config, "proxy_url");
    net->allows_http = stack_tf_bool(stack__rest_setting(config, "allow_http"), NULL);
    stack__net_use_environment(net, fill, arena);

    /* No request leaves the origin, so all take the same way. */
    stack__net_failure failure;
    if (stack__net_check(net, &failure) &&
        stack__net_proxy(&client->proxy, arena, net, &client->base, &failure))
        return;
    if (failure.status == STACK__NET_NO_MEMORY)
        arena->failed = true;
    else
        stack_tf_error(call, stack__rest_setting(config, failure.subject),
                       "Invalid provider setting", "%s", failure.message);
}

static const char *name_or(const stack_tf_value *config, const char *name, const char *otherwise)
{
    return stack__rest_setting(config, name) ? name : otherwise;
}

/* Advice names only what this provider has. */
static stack__net_words choose_words(const stack_tf_value *config, const stack__url *base)
{
    return (stack__net_words){
        .server = "the API",
        .url = "url",
        .proxy_url =
            name_or(config, "proxy_url", stack__url_is_https(base) ? "HTTPS_PROXY" : "HTTP_PROXY"),
        .ca_file = name_or(config, "ca_file", "SSL_CERT_FILE"),
        .client_cert_file = name_or(config, "client_cert_file", NULL),
        .timeout = stack__rest_setting(config, "timeout") ? "the provider's timeout" : NULL,
        .allow_http = name_or(config, "allow_http", NULL),
    };
}

/* After the settings' headers, which win over these. */
static void add_declared_headers(stack_tf_call *call, stack__rest_client *client)
{
    const stack__model *model = call->session->model;
    const char *version = model->declared.version;
    stack__arena *arena = &call->scope.arena;
    for (const char *const *line = model->declared.rest->headers; line && *line; line++)
        stack__rest_offer_line(arena, &client->headers, *line);
    stack__rest_offer_line(arena, &client->headers, "Accept: application/json");
    client->user_agent = stack__arena_format(arena, "terraform-provider-%s%s%s", model->type_name,
                                             version ? "/" : "", version ? version : "");
}

void *stack__rest_connect(stack_tf_call *call, const stack_tf_value *config)
{
    /* The configuration takes this arena over, and frees it after the client. */
    stack__arena *arena = &call->scope.arena;
    stack__rest_client *client = stack__arena_alloc(arena, sizeof *client);
    if (!client || !read_url(call, client, config))
        return NULL;
    client->words = choose_words(config, &client->base);
    arena->failed |= !stack__net_client_init(&client->net, &client->words, MAX_IDLE_CONNECTIONS);
    read_limits(call, client, config);
    read_network(call, client, config);
    stack__rest_read_credentials(call, client, config);
    add_declared_headers(call, client);
    if (!stack_tf_failed(call))
        return client;
    stack__rest_disconnect(client);
    return NULL;
}

void stack__rest_disconnect(void *client)
{
    stack__net_client_destroy(&((stack__rest_client *)client)->net);
}
