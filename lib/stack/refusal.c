/* The control plane has no codes for its errors, so this file goes by their words. */
#include "stack/refusal.h"

#include <stdio.h>

#define ASK_FOR_HOST \
    "the address of the stack API, which is usually stack.DOMAIN in place of runner.DOMAIN"

static stack__refusal tell_host_from_token(const stack__net_answer *answer)
{
    if (stack__http_error_says(answer, "token api stack cannot call"))
        return STACK__REFUSAL_WRONG_HOST;
    if (stack__http_error_says(answer, "cannot call"))
        return STACK__REFUSAL_WRONG_TOKEN;
    return STACK__REFUSAL_WRONG_HOST_OR_TOKEN;
}

stack__refusal stack__refusal_of(const stack__net_answer *answer)
{
    int status = answer->status;
    if (status == 404 && !stack__http_has_error_body(answer))
        return STACK__REFUSAL_NO_ROUTE;
    if (status == 404 && stack__http_error_says(answer, "install stack version not found"))
        return STACK__REFUSAL_NO_STACK_VERSION;
    if (status == 403 && stack__http_error_says(answer, "token is not allowed on this api"))
        return tell_host_from_token(answer);
    if ((status == 401 || status == 403) &&
        stack__http_error_says(answer, "phone home account check failed"))
        return STACK__REFUSAL_WRONG_ACCOUNT;
    return STACK__REFUSAL_ORDINARY;
}

static void advise(stack__call *call, const char *subject, const char *advice)
{
    snprintf(call->failure.subject, sizeof call->failure.subject, "%s", subject);
    stack__failure_append(&call->failure, " %s", advice);
}

static bool is_reported(const stack_request *request, const char *key)
{
    for (const stack__input *output = request->outputs.last; output; output = output->earlier)
        if (!strcmp(output->name.data, key))
            return true;
    return stack__json_get(request->payload, key).kind != STACK__JSON_ABSENT;
}

/* Appends the keys of the payload that name a cloud account, and counts them. */
static size_t name_account_keys(stack__call *call, const char *before)
{
    static const char *const keys[] = {"account_id", "project_id", "subscription_id"};
    size_t count = 0;
    for (size_t i = 0; i < STACK__COUNT(keys); i++)
        if (is_reported(call->request, keys[i]))
            stack__failure_append(&call->failure, "%s\"%s\"", count++ ? " or " : before, keys[i]);
    return count;
}

static void advise_on_account(stack__call *call)
{
    call->failure.status = STACK_ERROR_REFUSED;
    advise(call, "payload", "The credential was accepted, but");
    if (name_account_keys(call, " the payload's ") == 0)
        stack__failure_append(&call->failure, " the payload names no cloud account. Report it as "
                                              "\"account_id\" (AWS), \"project_id\" (GCP) or "
                                              "\"subscription_id\" (Azure).");
    else
        stack__failure_append(
            &call->failure, " is not the cloud account that the install is pinned to, or on GCP a "
                            "service account is from another project. Apply the stack in the "
                            "install's account, or ask the vendor to correct the install.");
}

void stack__refusal_advise_generation_1(stack__call *call, stack__refusal why, bool is_report)
{
    if (why == STACK__REFUSAL_WRONG_ACCOUNT) {
        advise_on_account(call);
    } else if (why == STACK__REFUSAL_NO_ROUTE) {
        advise(call, "api_url",
               "The route itself is missing. Check api_url; if it is right, this control plane no "
               "longer takes a phone_home_id, so use install_id with a token (generation 2).");
    } else if (!is_report) {
        advise(call, "phone_home_id",
               "Check phone_home_id, which changes with each stack version, and api_url. Newer "
               "control planes want install_id with a token (generation 2) instead.");
    } else {
        advise(call, "phone_home_id", "Check that install_id and phone_home_id belong together");
        /* This route gives one answer for a wrong id and for a wrong account. */
        if (call->failure.http_status == 401 &&
            name_account_keys(call, ", and that the payload's "))
            stack__failure_append(&call->failure,
                                  " is the cloud account that the install is pinned to");
        stack__failure_append(&call->failure, ". Newer control planes want phone_home_url with a "
                                              "token (generation 2) instead.");
    }
}

void stack__refusal_advise_generation_2(stack__call *call, stack__refusal why, bool is_report)
{
    const char *url = is_report && call->request->phone_home_url ? "phone_home_url" : "api_url";
    switch (why) {
    case STACK__REFUSAL_NO_ROUTE:
        advise(call, url,
               "The route itself is missing. Check the URL; if it is right, this control plane "
               "may be an older one that wants a phone_home_id (generation 1).");
        break;
    case STACK__REFUSAL_WRONG_HOST:
        advise(call, url,
               "This host turns away every stack's token, so a new one will not help. Ask the "
               "vendor for " ASK_FOR_HOST ", and set api_url to it.");
        break;
    case STACK__REFUSAL_WRONG_TOKEN:
        advise(call, "api_token",
               "The token is of another kind, such as a personal token or a runner's. Ask the "
               "vendor for the stack's token, and use that.");
        break;
    case STACK__REFUSAL_WRONG_HOST_OR_TOKEN:
        advise(call, "",
               "Check that this is the stack's token, and not a personal one or a runner's. If it "
               "is, ask the vendor for " ASK_FOR_HOST ", and set api_url to it.");
        break;
    case STACK__REFUSAL_WRONG_ACCOUNT:
        advise_on_account(call);
        break;
    case STACK__REFUSAL_NO_STACK_VERSION:
        advise(call, "",
               "The install was found and the token accepted, but the vendor has made no stack "
               "version for the install yet. Ask the vendor to generate one, then try again.");
        break;
    case STACK__REFUSAL_ORDINARY:
        if (call->failure.status == STACK_ERROR_NOT_FOUND)
            advise(call, "install_id",
                   "Check install_id, and that the token belongs to the install's organisation "
                   "and has permission for it: a token without permission gets this 404 too.");
        else
            advise(call, "api_token",
                   "Check that the token is for this control plane, has not expired and may use "
                   "this install.");
        break;
    }
}
