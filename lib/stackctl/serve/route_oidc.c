/* Exchanges an ID token for an API token. The ID token is looked up in a list, not verified. */
#include "stackctl/common/digest.h"
#include "stackctl/common/document.h"
#include "stackctl/common/input.h"
#include "stackctl/serve/request.h"
#include "util/base/wipe.h"
#include "util/os/clock.h"

#include <string.h>

static void grant(stack__visit *visit, const char *token, const char *org_id)
{
    char expiry[STACK__UTC_TEXT_SIZE];
    stack__utc_text(expiry, stack__calendar_us() / 1000000 + visit->plane->token_lifetime_seconds);
    json_t *body =
        json_pack("{sb,ss,ss+,ss,ss,ss}", "authenticated", true, "token", token, "expires_at",
                  expiry, "Z", "org_id", org_id, "trust_policy_id", "local", "role", "stack");
    stack__exchange_answer(visit->http, 200, stack__document_dump(visit->job, body, 0).data);
}

static bool refuse(stack__visit *visit)
{
    return stack__visit_refuse(visit, 401, "authentication failed", "authentication failed");
}

static bool produce_token(stack__job *job, void *source, stack__sink *sink, void *context)
{
    const char *token = *(const char **)source;
    return sink(job, context, token, strlen(token));
}

/* As on the hosted control plane, the answer does not tell a replay from any other refusal. */
static bool spend(stack__visit *visit, const char *id_token)
{
    const char *sha256 = stack__sha256(visit->job, produce_token, &id_token);
    if (!sha256)
        return stack__visit_refuse(visit, 500, "internal error", stack__job_error(visit->job));
    if (stack__issuer_spend(visit->plane->issuer, sha256))
        return true;
    refuse(visit);
    visit->refusal = "the ID token has been used before (--single-use-oidc-tokens)";
    return false;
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
    if (!stack__visit_look_up_token(visit, &plane->oidc_tokens, id_token, &is_listed) ||
        (is_listed && plane->single_use_oidc && !spend(visit, id_token)))
        return;
    char token[STACK__ISSUED_TOKEN_SIZE];
    int64_t expires_ms = stack__now_ms() + plane->token_lifetime_seconds * 1000;
    if (!is_listed || !stack__issuer_issue(plane->issuer, token, org_id, expires_ms))
        refuse(visit);
    else
        grant(visit, token, org_id);
    stack__wipe(token, sizeof token);
}
