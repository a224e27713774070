/* Exchanges an ID token for an API token. The ID token is looked up in a list, not verified. */
#include "stackctl/common/digest.h"
#include "stackctl/common/document.h"
#include "stackctl/common/input.h"
#include "stackctl/serve/request.h"
#include "util/base/wipe.h"
#include "util/os/clock.h"

#include <string.h>

static void grant(api_request *request, const char *token, const char *org_id)
{
    char expiry[STACK__UTC_TEXT_SIZE];
    stack__utc_text(expiry,
                    stack__clock_calendar_us() / 1000000 + request->plane->token_lifetime_seconds);
    json_t *body =
        json_pack("{sb,ss,ss+,ss,ss,ss}", "authenticated", true, "token", token, "expires_at",
                  expiry, "Z", "org_id", org_id, "trust_policy_id", "local", "role", "stack");
    exchange_answer(request->http, 200, document_dump(request->job, body, 0).data);
}

static bool refuse(api_request *request)
{
    return respond_error(request, 401, "authentication failed", "authentication failed");
}

static bool produce_token(job_context *job, void *source, byte_sink *sink, void *context)
{
    const char *token = *(const char **)source;
    return sink(job, context, token, strlen(token));
}

/* As on the hosted control plane, the answer does not tell a replay from any other refusal. */
static bool spend(api_request *request, const char *id_token)
{
    const char *sha256 = digest_sha256(request->job, produce_token, &id_token);
    if (!sha256)
        return respond_error(request, 500, "internal error", job_error(request->job));
    if (issuer_spend(request->plane->issuer, sha256))
        return true;
    refuse(request);
    request->refusal = "the ID token has been used before (--single-use-oidc-tokens)";
    return false;
}

void route_oidc(api_request *request)
{
    const control_plane *plane = request->plane;
    stack__json body;
    if (!request_parse_body(request, &body))
        return;
    const char *org_id = job_decode(request->job, stack__json_get(body, "org_id"));
    const char *id_token = job_decode(request->job, stack__json_get(body, "token"));
    if (!*org_id || !*id_token) {
        respond_error(request, 400, "invalid request", "org_id and token are required");
        return;
    }
    bool is_listed;
    if (!request_look_up_token(request, &plane->oidc_tokens, id_token, &is_listed) ||
        (is_listed && plane->single_use_oidc && !spend(request, id_token)))
        return;
    char token[ISSUED_TOKEN_SIZE];
    int64_t expires_ms = stack__clock_now_ms() + plane->token_lifetime_seconds * 1000;
    if (!is_listed || !issuer_issue(plane->issuer, token, org_id, expires_ms))
        refuse(request);
    else
        grant(request, token, org_id);
    stack__wipe(token, sizeof token);
}
