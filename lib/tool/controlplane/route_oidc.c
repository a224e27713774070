/* Exchanges an ID token for an API token. The ID token is looked up in a list, not verified. */
#include "base/wipe.h"
#include "os/clock.h"
#include "tool/common/document.h"
#include "tool/common/input.h"
#include "tool/controlplane/visit.h"

static void grant(stack__visit *visit, const char *token, const char *org_id)
{
    char expiry[STACK__UTC_TEXT_SIZE];
    stack__utc_text(expiry, stack__calendar_us() / 1000000 + visit->plane->token_lifetime_seconds);
    json_t *body =
        json_pack("{sb,ss,ss+,ss,ss,ss}", "authenticated", true, "token", token, "expires_at",
                  expiry, "Z", "org_id", org_id, "trust_policy_id", "local", "role", "stack");
    stack__exchange_answer(visit->http, 200, stack__document_dump(visit->job, body, 0).data);
}

void stack__route_oidc(stack__visit *visit)
{
    const stack__plane *plane = visit->plane;
    stack__json body;
    if (!stack__visit_parse_body(visit, &body))
        return;
    const char *org_id = stack__job_decode(visit->job, stack__json_get(body, "org_id"));
    const char *id_token = stack__job_decode(visit->job, stack__json_get(body, "token"));
    if (!*org_id || !*id_token) {
        stack__visit_refuse(visit, 400, "invalid request", "org_id and token are required");
        return;
    }
    bool is_listed;
    if (!stack__visit_look_up_token(visit, &plane->oidc_tokens, id_token, &is_listed))
        return;
    char token[STACK__ISSUED_TOKEN_SIZE];
    int64_t expires_ms = stack__now_ms() + plane->token_lifetime_seconds * 1000;
    if (!is_listed || !stack__issuer_issue(plane->issuer, token, org_id, expires_ms))
        stack__visit_refuse(visit, 401, "authentication failed", "authentication failed");
    else
        grant(visit, token, org_id);
    stack__wipe(token, sizeof token);
}
