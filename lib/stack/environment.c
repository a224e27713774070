/* The only file that reads libstack's own environment variables. */
#include "util/os/environment.h"
#include "stack/client.h"
#include "stack/setting.h"

#include <string.h>

#define HOSTED_API_URL "https://runner.nuon.co"

static void fill(void *context, char **setting, const char *variable)
{
    stack_client *client = context;
    if (!*setting)
        stack__setting_store_text(setting, variable, stack__env_get(variable), &client->failure);
}

static void fill_api_url(stack_client *client)
{
    /* An api_url that was refused must not give way to another. */
    if (client->api_url || client->failure.status != STACK_OK)
        return;
    const char *url = stack__env_get("NUON_API_URL");
    stack__client_set_api_url(client, url ? url : HOSTED_API_URL, "NUON_API_URL");
}

static void fill_credentials(stack_client *client)
{
    fill(client, &client->org_id, "NUON_ORG_ID");
    if (client->api_token || client->api_token_file || client->oidc_token ||
        client->oidc_token_file || client->api_token_supplier.callback ||
        client->oidc_token_supplier.callback)
        return;
    client->credentials_from_environment = true;
    fill(client, &client->api_token, "NUON_API_TOKEN");
    fill(client, &client->api_token_file, "NUON_API_TOKEN_FILE");
    fill(client, &client->oidc_token, "NUON_OIDC_TOKEN");
    fill(client, &client->oidc_token_file, "NUON_OIDC_TOKEN_FILE");
    fill(client, &client->oidc_audience, "NUON_OIDC_AUDIENCE");
    fill(client, &client->github_url, "ACTIONS_ID_TOKEN_REQUEST_URL");
    fill(client, &client->github_token, "ACTIONS_ID_TOKEN_REQUEST_TOKEN");
}

static void fill_tls(stack_client *client)
{
    if (!client->net.ca_pem.length)
        fill(client, &client->net.ca_file, "NUON_CA_FILE");
    /* If the environment's certificate is overridden, its key is the wrong one. */
    if (stack__net_has_certificate(&client->net) && stack__env_get("NUON_CLIENT_CERT_FILE"))
        return;
    fill(client, &client->net.client_cert_file, "NUON_CLIENT_CERT_FILE");
    if (!client->net.client_key_pem.length)
        fill(client, &client->net.client_key_file, "NUON_CLIENT_KEY_FILE");
}

/* A decimal with at most `places` digits after its point, times ten to that power; or -1. */
static int64_t read_decimal(const char *text, int places)
{
    size_t length = strlen(text);
    text = stack__text_trim(text, &length);
    int64_t number = 0;
    bool in_fraction = false;
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '.' && !in_fraction && i + 1 < length)
            in_fraction = true;
        else if (text[i] < '0' || text[i] > '9' || number > INT32_MAX ||
                 (in_fraction && places-- == 0))
            return -1;
        else
            number = number * 10 + (text[i] - '0');
    }
    while (places-- > 0)
        number *= 10;
    return number;
}

static void fill_limits(stack_client *client)
{
    const char *timeout = stack__env_get("NUON_TIMEOUT_SECONDS"),
               *retries = stack__env_get("NUON_MAX_RETRIES");
    if (timeout && !client->timeout_is_set && client->failure.status == STACK_OK) {
        stack_client_set_timeout_ms(client, read_decimal(timeout, 3));
        if (client->failure.status != STACK_OK)
            stack__failure_append(&client->failure, " Set NUON_TIMEOUT_SECONDS to a number of "
                                                    "seconds, such as 30 or 0.5.");
    }
    if (retries && !client->max_retries_is_set && client->failure.status == STACK_OK) {
        stack_client_set_max_retries(client, read_decimal(retries, 0));
        if (client->failure.status != STACK_OK)
            stack__failure_append(&client->failure,
                                  " Set NUON_MAX_RETRIES to such a whole number.");
    }
}

static bool is_word(const char *text, const char *word)
{
    size_t length = strlen(text);
    text = stack__text_trim(text, &length);
    return length == strlen(word) && stack__text_equal_nocase(text, word, length);
}

static void fill_switch(stack_client *client, bool *setting, const char *name, const char *variable)
{
    const char *text = stack__env_get(variable);
    if (!text || client->failure.status != STACK_OK)
        return;
    if (is_word(text, "1") || is_word(text, "true"))
        *setting = true;
    else if (is_word(text, "0") || is_word(text, "false"))
        *setting = false;
    else
        stack__failure_set(&client->failure, STACK_ERROR_INVALID, name,
                           "%s must be 1, true, 0 or false.", variable);
}

static void fill_switches(stack_client *client)
{
    if (!client->stale_reports_is_set)
        fill_switch(client, &client->refuses_stale_reports, "refuse_stale_reports",
                    "NUON_REFUSE_STALE_REPORTS");
    if (!client->allow_http_is_set)
        fill_switch(client, &client->net.allows_http, "allow_http", "NUON_ALLOW_HTTP");
}

void stack_client_use_environment(stack_client *client)
{
    if (!client)
        return;
    client->uses_environment = true;
    fill_api_url(client);
    fill_credentials(client);
    fill_tls(client);
    fill(client, &client->net.proxies.always, "NUON_PROXY_URL");
    stack__net_use_environment(&client->net, fill, client);
    fill_limits(client);
    fill_switches(client);
}
