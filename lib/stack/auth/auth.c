/* Choosing the credential, and sharing an exchanged one between calls. */
#include "stack/auth/auth.h"

#include "util/os/clock.h"

#include <string.h>

enum {
    RENEW_EARLY_MS = 60 * 1000
};

/* The functions from here to session_token need the session's lock. */
static stack_status copy_session_token(stack__token *token, stack__call *call)
{
    const stack__buffer *text = &call->client->session.token;
    return stack__token_take(&token->text, call, "api_token", text->data, text->length);
}

static bool is_good_until(const stack__sign_in *session, int64_t time_ms)
{
    return session->token.length > 0 && stack__clock_now_ms() < time_ms;
}

static stack_status keep(stack__sign_in *session, const char *token, int64_t lifetime_ms,
                         stack__failure *failure)
{
    int64_t margin = lifetime_ms / 2 < RENEW_EARLY_MS ? lifetime_ms / 2 : RENEW_EARLY_MS;
    session->expires_at_ms = stack__clock_now_ms() + lifetime_ms;
    session->renew_at_ms = session->expires_at_ms - margin;
    stack__buffer_free(&session->token);
    return stack__buffer_string(&session->token, token) ? STACK_OK
                                                        : stack__failure_no_memory(failure);
}

static stack_status exchange(stack__token *token, stack__call *call)
{
    stack__sign_in *session = &call->client->session;
    session->exchanging = true;
    stack__monitor_leave(session->monitor);
    int64_t lifetime_ms = 0;
    stack_status status = stack__oidc_exchange(&token->text, &lifetime_ms, call);
    stack__monitor_enter(session->monitor);

    if (status == STACK_OK) {
        status = keep(session, token->text, lifetime_ms, &call->failure);
    } else if (status != STACK_ERROR_CANCELLED && is_good_until(session, session->expires_at_ms)) {
        /* Some servers take an ID token only once; what it bought is good to the end. */
        session->renew_at_ms = session->expires_at_ms;
        call->failure = (stack__failure){0};
        status = copy_session_token(token, call);
    }
    session->outcome = call->failure;
    stack__arena_free(&session->outcome_arena);
    stack__failure_keep_headers(&session->outcome, &session->outcome_arena, call->failure.headers);
    session->exchanging = false;
    session->exchanges++;
    stack__monitor_wake_all(session->monitor);
    return status;
}

/* Calls that waited for an exchange share its outcome, unless that was only its own call's. */
static stack_status session_token(stack__token *token, stack__call *call)
{
    stack__sign_in *session = &call->client->session;
    for (unsigned long seen = session->exchanges;;) {
        if (session->exchanges != seen) {
            seen = session->exchanges;
            stack_status outcome = session->outcome.status;
            if (outcome == STACK_OK && session->token.length > 0)
                return copy_session_token(token, call);
            if (outcome != STACK_OK && outcome != STACK_ERROR_CANCELLED &&
                !session->outcome.out_of_time) {
                call->failure = session->outcome;
                stack__failure_keep_headers(&call->failure, &call->arena, session->outcome.headers);
                return outcome;
            }
        }
        if (is_good_until(session, session->renew_at_ms)) {
            token->reused = true;
            return copy_session_token(token, call);
        }
        if (!session->exchanging)
            return exchange(token, call);
        if (stack__call_time_left(call, 1) == 0)
            return stack__call_expire(call, "while another call was exchanging the OIDC ID token");
        if (!stack__monitor_wait_unless(session->monitor, call->request->cancel_fd))
            return stack__failure_cancelled(&call->failure);
    }
}

static stack_status no_credentials(stack__call *call)
{
    return stack__failure_set(
        &call->failure, STACK_ERROR_AUTH, "api_token",
        "There are no credentials, and a request by install_id needs some. %s",
        call->client->uses_environment
            ? "Set api_token (NUON_API_TOKEN) or api_token_file (NUON_API_TOKEN_FILE). For OIDC, "
              "set org_id (NUON_ORG_ID) and either NUON_OIDC_TOKEN or NUON_OIDC_TOKEN_FILE, or run "
              "in GitHub Actions with the permission id-token: write."
            : "Set api_token or api_token_file, or org_id with oidc_token or oidc_token_file.");
}

const char *stack_client_credential_source(const stack_client *client)
{
    if (!client)
        return NULL;
    bool from_variables = client->credentials_from_environment;
    if (client->api_token)
        return from_variables ? "NUON_API_TOKEN" : "api_token";
    if (client->api_token_file)
        return from_variables ? "NUON_API_TOKEN_FILE" : "api_token_file";
    if (client->api_token_supplier.callback)
        return "api_token_callback";
    if (client->oidc_token)
        return from_variables ? "NUON_OIDC_TOKEN" : "oidc_token";
    if (client->oidc_token_file)
        return from_variables ? "NUON_OIDC_TOKEN_FILE" : "oidc_token_file";
    if (client->oidc_token_supplier.callback)
        return "oidc_token_callback";
    return client->github_url && client->github_token ? "GitHub Actions" : NULL;
}

stack_status stack__auth_token(stack__token *token, stack__call *call)
{
    stack_client *client = call->client;
    *token = (stack__token){0};
    if (client->api_token)
        return stack__token_take(&token->text, call, "api_token", client->api_token,
                                 strlen(client->api_token));
    if (client->api_token_file)
        return stack__token_read(&token->text, call, "api_token_file", client->api_token_file);
    if (client->api_token_supplier.callback)
        return stack__token_ask(&token->text, call, "api_token_callback",
                                &client->api_token_supplier, NULL);
    if (!stack_client_credential_source(client))
        return no_credentials(call);
    if (!client->org_id)
        return stack__failure_set(
            &call->failure, STACK_ERROR_AUTH, "org_id",
            "Signing in with an OIDC ID token needs the organisation's id. Set "
            "org_id (NUON_ORG_ID), or use api_token (NUON_API_TOKEN).");
    stack__monitor_enter(client->session.monitor);
    stack_status status = session_token(token, call);
    stack__monitor_leave(client->session.monitor);
    return status;
}

/* Drops the exchanged token if it still is `refused`. */
static void forget(stack_client *client, const char *refused)
{
    stack__sign_in *session = &client->session;
    stack__monitor_enter(session->monitor);
    if (!strcmp(stack__buffer_text(&session->token), refused))
        stack__buffer_free(&session->token);
    stack__monitor_leave(session->monitor);
}

bool stack__auth_replace(stack__token *token, stack__call *call)
{
    stack_client *client = call->client;
    if (!client->api_token && client->api_token_file)
        return stack__token_rotated(&token->text, call, "api_token_file", client->api_token_file,
                                    NULL);
    if (!client->api_token && client->api_token_supplier.callback)
        return stack__token_rotated(&token->text, call, "api_token_callback", NULL,
                                    &client->api_token_supplier);
    if (!token->reused)
        return false;
    forget(client, token->text);
    call->failure = (stack__failure){0};
    return stack__auth_token(token, call) == STACK_OK;
}
