/* Exchanges an ID token for an API token. The ID token is looked up in a list, not verified. */
#include "tool/controlplane/exchange.h"

#include "base/clock.h"
#include "base/wipe.h"

#include <string.h>
#include <time.h>

static void grant(stack__exchange *exchange, const char *token, const char *org_id)
{
    char expires_at[32];
    struct tm parts;
    time_t expiry = time(NULL) + (time_t)exchange->plane->token_lifetime_seconds;
    strftime(expires_at, sizeof expires_at, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&expiry, &parts));

    stack__buffer *out = &exchange->answer->body;
    exchange->answer->status = 200;
    stack__buffer_format(
        out, "{\"authenticated\":true,\"token\":\"%s\",\"expires_at\":\"%s\",\"org_id\":", token,
        expires_at);
    stack__json_write_string(out, org_id, strlen(org_id));
    stack__buffer_string(out, ",\"trust_policy_id\":\"local\",\"role\":\"stack\"}");
}

void stack__route_oidc(stack__exchange *exchange)
{
    const stack__plane *plane = exchange->plane;
    stack__json body;
    if (!stack__exchange_parse_body(exchange, &body))
        return;
    const char *org_id = stack__json_decode(&exchange->arena, stack__json_get(body, "org_id"), 0);
    const char *id_token = stack__json_decode(&exchange->arena, stack__json_get(body, "token"), 0);
    char token[STACK__ISSUED_TOKEN_SIZE];
    int64_t expires_ms = stack__now_ms() + plane->token_lifetime_seconds * 1000;
    if (!org_id || !*org_id || !id_token || !*id_token)
        stack__exchange_refuse(exchange, 400, "invalid request", "org_id and token are required");
    else if (!stack__token_list_has(&plane->oidc_tokens, id_token) ||
             !stack__issuer_issue(plane->issuer, token, org_id, expires_ms))
        stack__exchange_refuse(exchange, 401, "authentication failed", "authentication failed");
    else
        grant(exchange, token, org_id);
    stack__wipe(token, sizeof token);
}
