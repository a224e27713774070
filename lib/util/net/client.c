#include "util/net/client.h"

#include "util/os/environment.h"
#include "util/os/file.h"
#include "util/os/problem.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool stack__net_client_init(stack__net_client *client, const stack__net_words *words,
                            int max_idle_connections)
{
    client->words = words;
    return stack__pool_init(&client->pool, max_idle_connections);
}

void stack__net_client_destroy(stack__net_client *client)
{
    stack__pool_destroy(&client->pool);
    stack__trust_free(&client->trust);
}

void stack__net_use_environment(stack__net_client *client, stack__net_filler *fill, void *context)
{
    stack__proxies *proxies = &client->proxies;
    fill(context, &client->ssl_cert_file, "SSL_CERT_FILE");
    fill(context, &client->ssl_cert_dir, "SSL_CERT_DIR");
    fill(context, &proxies->https, "HTTPS_PROXY");
    fill(context, &proxies->https, "https_proxy");
    /* Under CGI, whoever sends a Proxy header sets HTTP_PROXY. */
    bool is_cgi = stack__env_get("REQUEST_METHOD");
    if (!is_cgi)
        fill(context, &proxies->http, "HTTP_PROXY");
    if (!is_cgi || !stack__env_ignores_case)
        fill(context, &proxies->http, "http_proxy");
    fill(context, &proxies->exceptions, "NO_PROXY");
    fill(context, &proxies->exceptions, "no_proxy");
}

static bool check_file(const char *name, const char *path, stack__net_failure *failure)
{
    if (!path)
        return true;
    stack__fs_info info;
    int problem = stack__fs_check_access(path, STACK__FS_TO_READ);
    if (!problem && !(problem = stack__fs_describe(&info, path)) && info.kind == STACK__FS_FOLDER)
        problem = EISDIR;
    if (strstr(path, "-----BEGIN"))
        return stack__net_fail(failure, STACK__NET_INVALID, name,
                               "%s holds PEM text. Give the path of a file instead.", name);
    if (problem == ENOMEM)
        return stack__net_stop(failure, STACK__NET_NO_MEMORY);
    if (problem)
        return stack__net_fail(failure, STACK__NET_INVALID, name,
                               "Cannot read %s \"%.500s\": %s. Check the path and its permissions.",
                               name, path, stack__problem_text(problem));
    return true;
}

/* A setting that is named `stem` and _file, or `stem` and _pem. */
static bool check_one_form(const char *stem, const char *path, const stack__buffer *pem,
                           stack__net_failure *failure)
{
    char name[sizeof "client_cert_file"];
    snprintf(name, sizeof name, "%s_file", stem);
    if (!path || pem->length == 0)
        return check_file(name, path, failure);
    return stack__net_fail(failure, STACK__NET_INVALID, name,
                           "%s and %s_pem are both set. Set only one.", name, stem);
}

static bool parse_proxy(stack__url *proxy, stack__arena *arena, stack__proxy_choice choice,
                        stack__net_failure *failure)
{
    *proxy = (stack__url){0};
    int problem = choice.url ? stack__url_parse_proxy(proxy, arena, choice.url) : 0;
    if (problem == ENOMEM)
        return stack__net_stop(failure, STACK__NET_NO_MEMORY);
    if (problem)
        return stack__net_fail(failure, STACK__NET_INVALID, "proxy_url",
                               "%s is not a proxy's URL. Write it as http://host:port; https and "
                               "socks5 work too, and user:password@ may come before the host. In a "
                               "password, write / as %%2F, ? as %%3F and # as %%23.",
                               choice.setting);
    return true;
}

static bool check_proxy_url(const stack__net_client *client, stack__net_failure *failure)
{
    stack__url proxy;
    stack__arena arena = {0};
    const stack__proxy_choice choice = {client->proxies.always, "proxy_url"};
    bool parsed = parse_proxy(&proxy, &arena, choice, failure);
    stack__arena_free(&arena);
    return parsed;
}

bool stack__net_proxy(stack__url *proxy, stack__arena *arena, const stack__net_client *client,
                      const stack__url *target, stack__net_failure *failure)
{
    return parse_proxy(proxy, arena, stack__proxy_choose(&client->proxies, target), failure);
}

bool stack__net_has_certificate(const stack__net_client *client)
{
    return client->client_cert_file || client->client_cert_pem.length;
}

bool stack__net_check(const stack__net_client *client, stack__net_failure *failure)
{
    if (client->client_key_file && !stack__net_has_certificate(client))
        return stack__net_fail(failure, STACK__NET_INVALID, "client_key_file",
                               "client_key_file is set without client_cert_file. Set both.");
    if (client->client_key_pem.length && !stack__net_has_certificate(client))
        return stack__net_fail(failure, STACK__NET_INVALID, "client_key_pem",
                               "client_key_pem is set without client_cert_pem. Set both.");
    return check_one_form("ca", client->ca_file, &client->ca_pem, failure) &&
           check_one_form("client_cert", client->client_cert_file, &client->client_cert_pem,
                          failure) &&
           check_one_form("client_key", client->client_key_file, &client->client_key_pem,
                          failure) &&
           check_proxy_url(client, failure);
}

const stack__trust *stack__net_trust(stack__net_client *client)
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
