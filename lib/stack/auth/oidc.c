/* Getting an ID token and trading it for an API token. */
#include "stack/auth/auth.h"
#include "stack/http/http.h"
#include "stack/timestamp.h"
#include "util/base/wipe.h"
#include "util/os/clock.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_ANSWER = 1024 * 1024
};

typedef struct grant {
    const char *token;
    int64_t lifetime_ms;
} grant;

/* Answers are not read with jansson, whose parser frees its copies of a token unwiped. */
static stack__json read_object(const stack__net_answer *answer)
{
    stack__json object;
    stack__json_parse(&object, answer->body.data, answer->body.length, NULL);
    return object;
}

static stack_status read_token(const char **token, stack__call *call,
                               const stack__http_request *request, const stack__net_answer *answer,
                               const char *key)
{
    size_t length;
    const char *text =
        stack__json_decode(&call->arena, stack__json_get(read_object(answer), key), &length);
    stack_status status = text ? stack__token_take(token, call, key, text, length)
                               : stack__failure_no_memory(&call->failure);
    if (status == STACK_OK || status == STACK_ERROR_NO_MEMORY)
        return status;
    stack__http_fail(call, request, STACK_ERROR_BAD_RESPONSE, NULL,
                     "answered %d without a usable token in \"%s\". Check the URL and any proxy.",
                     answer->status, key);
    return stack__http_attribute(call, answer);
}

/* The query of GitHub's URL with our audience in place of any that it has. */
static const char *with_audience(stack__arena *arena, const char *query, const char *audience)
{
    static const char name[] = "audience=";
    stack__buffer kept = {0};
    while (*query) {
        const char *parameter = query + 1;
        size_t length = strcspn(parameter, "&");
        if (length > 0 && !stack__text_has_prefix(parameter, name))
            stack__buffer_format(&kept, "%.*s&", (int)length, parameter);
        query = parameter + length;
    }
    const char *escaped = stack__url_escape(arena, audience);
    const char *result =
        escaped && !kept.failed
            ? stack__arena_format(arena, "?%s%s%s", stack__buffer_text(&kept), name, escaped)
            : NULL;
    stack__buffer_free(&kept);
    return result;
}

static stack_status prepare_github_request(stack__http_request *request, stack__call *call)
{
    const stack_client *client = call->client;
    *request = (stack__http_request){.shown_path = "", .limit = MAX_ANSWER, .third_party = true};
    int problem = stack__url_parse(&request->url, &call->arena, client->github_url);
    if (problem == ENOMEM)
        return stack__failure_no_memory(&call->failure);
    if (problem)
        return stack__failure_set(
            &call->failure, STACK_ERROR_INVALID, NULL,
            "ACTIONS_ID_TOKEN_REQUEST_URL is not an http:// or https:// URL. Leave "
            "it as GitHub Actions sets it.");
    const char *audience = client->oidc_audience ? client->oidc_audience : client->api_url;
    request->url.query = with_audience(&call->arena, request->url.query, audience);
    if (!request->url.query)
        return stack__failure_no_memory(&call->failure);
    return stack__token_take(&request->token, call, "ACTIONS_ID_TOKEN_REQUEST_TOKEN",
                             client->github_token, strlen(client->github_token));
}

static stack_status ask_github(const char **id_token, stack__call *call)
{
    stack__http_request request;
    if (prepare_github_request(&request, call) != STACK_OK)
        return call->failure.status;
    stack__net_answer answer = {0};
    stack_status status = stack__http_send(&answer, call, &request);
    if (status == STACK_OK)
        status = read_token(id_token, call, &request, &answer, "value");
    stack__buffer_free(&answer.body);
    if (status == STACK_ERROR_NOT_FOUND)
        status = call->failure.status = STACK_ERROR_AUTH;
    if (status != STACK_OK && status != STACK_ERROR_CANCELLED && status != STACK_ERROR_NO_MEMORY)
        stack__failure_append(&call->failure,
                              " This was the request to GitHub Actions for an ID token%s",
                              answer.status && !answer.proxy_advice
                                  ? "; the job needs the permission id-token: write."
                                  : ".");
    return status;
}

static stack_status get_id_token(const char **id_token, stack__call *call)
{
    const stack_client *client = call->client;
    if (client->oidc_token)
        return stack__token_take(id_token, call, "oidc_token", client->oidc_token,
                                 strlen(client->oidc_token));
    if (client->oidc_token_file)
        return stack__token_read(id_token, call, "oidc_token_file", client->oidc_token_file);
    if (client->oidc_token_supplier.callback)
        return stack__token_ask(id_token, call, "oidc_token_callback", &client->oidc_token_supplier,
                                NULL);
    return ask_github(id_token, call);
}

static bool get_other_id_token(const char **id_token, stack__call *call)
{
    const stack_client *client = call->client;
    const char *path = client->oidc_token_file;
    return !client->oidc_token && (path || client->oidc_token_supplier.callback) &&
           stack__token_rotated(id_token, call, path ? "oidc_token_file" : "oidc_token_callback",
                                path, &client->oidc_token_supplier);
}

static stack_status write_body(stack__buffer *body, stack__call *call, const char *id_token)
{
    json_error_t problem;
    json_t *document =
        json_pack_ex(&problem, 0, "{s:s, s:s}", "org_id", call->client->org_id, "token", id_token);
    if (!document && json_error_code(&problem) == json_error_invalid_utf8)
        return stack__failure_set(
            &call->failure, STACK_ERROR_INVALID, "org_id",
            "org_id is not valid UTF-8. Copy it from the organisation's page.");
    if (!document)
        return stack__failure_no_memory(&call->failure);
    /* jansson overlooks some failed writes; the buffer does not. */
    bool written = json_dump_callback(document, stack__buffer_callback, body, JSON_COMPACT) == 0;
    /* Not json_object_get: json-c has a function of that name, which a static link may choose. */
    const json_t *token = json_object_getn(document, "token", strlen("token"));
    union {
        const char *lent;
        char *bytes;
    } copy = {.lent = json_string_value(token)};
    stack__wipe(copy.bytes, json_string_length(token));
    json_decref(document);
    return written && !body->failed ? STACK_OK : stack__failure_no_memory(&call->failure);
}

static int64_t read_lifetime_ms(stack__call *call, stack__json object)
{
    const char *text =
        stack__json_decode(&call->arena, stack__json_get(object, "expires_at"), NULL);
    int64_t expiry;
    /* Go writes a time that was never set as year 1. */
    if (!text || !stack__timestamp_parse(&expiry, text) || expiry <= 0)
        return INT32_MAX;
    int64_t left = expiry * 1000 - stack__clock_calendar_us() / 1000;
    return left < 0 ? 0 : left < INT32_MAX ? left : INT32_MAX;
}

static stack_status read_grant(grant *granted, stack__call *call,
                               const stack__http_request *request, const stack__net_answer *answer)
{
    stack__json object = read_object(answer);
    if (object.kind == STACK__JSON_OBJECT &&
        stack__json_get(object, "authenticated").kind != STACK__JSON_TRUE) {
        stack__http_fail(call, request, STACK_ERROR_AUTH, NULL,
                         "answered %d but did not accept the ID token.", answer->status);
        return stack__http_attribute(call, answer);
    }
    granted->lifetime_ms = read_lifetime_ms(call, object);
    return read_token(&granted->token, call, request, answer, "token");
}

static stack_status post_id_token(grant *granted, stack__call *call, const stack__buffer *body)
{
    stack__http_request request = {.url = call->client->base, .body = body, .limit = MAX_ANSWER};
    request.url.path = stack__arena_format(&call->arena, "%s/v1/oidc/token", request.url.path);
    request.shown_path = request.url.path;
    if (!request.url.path)
        return stack__failure_no_memory(&call->failure);
    stack__net_answer answer = {0};
    stack_status status = stack__http_send(&answer, call, &request);
    if (status == STACK_OK)
        status = read_grant(granted, call, &request, &answer);
    stack__buffer_free(&answer.body);
    if (status == STACK_ERROR_AUTH)
        stack__failure_append(
            &call->failure, " The OIDC ID token was refused. Check org_id, that exactly one trust "
                            "policy matches the token and its audience, and that it has not "
                            "expired or been used already.");
    else if (status == STACK_ERROR_NOT_FOUND)
        stack__failure_append(&call->failure,
                              " This server may not offer OIDC; check api_url, or use "
                              "api_token.");
    return status;
}

static void offer_id_token(grant *granted, stack__call *call, const char *id_token)
{
    stack__buffer body = {0};
    if (write_body(&body, call, id_token) == STACK_OK)
        post_id_token(granted, call, &body);
    stack__buffer_free(&body);
}

/* Each attempt gets its own ID token, since some servers take one only once. */
static stack_status attempt_exchange(stack__call *call, void *granted)
{
    const char *id_token = NULL;
    if (get_id_token(&id_token, call) != STACK_OK)
        return call->failure.status;
    offer_id_token(granted, call, id_token);
    if (get_other_id_token(&id_token, call))
        offer_id_token(granted, call, id_token);
    return call->failure.status;
}

stack_status stack__oidc_exchange(const char **token, int64_t *lifetime_ms, stack__call *call)
{
    grant granted = {0};
    stack_status status = stack__call_retry(call, attempt_exchange, &granted);
    /* So that a caller can tell a failed sign-in from a failed request. */
    if (status != STACK_OK && status != STACK_ERROR_CANCELLED && status != STACK_ERROR_NO_MEMORY &&
        !*call->failure.subject)
        snprintf(call->failure.subject, sizeof call->failure.subject, "oidc_token");
    if (status != STACK_OK)
        return status;
    stack__call_log(call, STACK_LOG_INFO, "Exchanged an OIDC ID token for an API token.");
    *token = granted.token;
    *lifetime_ms = granted.lifetime_ms;
    return STACK_OK;
}
