/* The control plane's routes. Only this file tells the two generations apart, and only it
 * decides where a token may go. */
#include "stack/auth/auth.h"
#include "stack/config/config.h"
#include "stack/net/http.h"
#include "stack/stale.h"

#include <stdio.h>
#include <string.h>

#define SHOWN_ID "{phone_home_id}"

typedef struct route {
    stack__http_request request;
    stack__http_answer answer;
    bool sent;     /* The last failure is this route's, and not that of getting a token. */
    bool is_guess; /* The host may not exist. */
    int lost;      /* Attempts at a report that the control plane may have stored. */
} route;

/* Refusals that their status alone would blame on the wrong thing. */
typedef enum refusal {
    ORDINARY,
    NO_ROUTE,
    WRONG_HOST,
    NO_STACK_VERSION
} refusal;

static bool is_generation_1(const stack__call *call)
{
    return call->request->phone_home_id != NULL;
}

/* A gateway's own error says nothing of what the control plane behind it has done. */
static bool may_have_arrived(const stack__http_answer *answer)
{
    return answer->lost || answer->status == 502 || answer->status == 504 ||
           (answer->status >= 500 && !stack__http_has_error_body(answer));
}

static void send_with_token(stack__call *call, route *to, const stack__token *token)
{
    to->sent = true;
    to->request.token = token->text;
    if (stack__http_send(&to->answer, call, &to->request) != STACK_OK && to->request.body)
        to->lost += may_have_arrived(&to->answer);
}

static stack_status attempt(stack__call *call, void *context)
{
    route *to = context;
    stack__token token = {0};
    stack__fault *fault = &call->fault;
    to->sent = false;
    if (!is_generation_1(call) && stack__auth_token(&token, call) != STACK_OK)
        return fault->status;
    send_with_token(call, to, &token);
    if (token.text && fault->status == STACK_ERROR_AUTH && fault->http_status == 401) {
        /* A new exchange replaces the failure, with its own if it has one. */
        to->sent = !token.reused;
        if (stack__auth_replace(&token, call))
            send_with_token(call, to, &token);
    }
    if (fault->status == STACK_ERROR_DNS && to->is_guess && to->sent)
        fault->transient = false;
    return fault->status;
}

static refusal refusal_of(const stack__call *call, const route *to)
{
    const stack__http_answer *answer = &to->answer;
    if (to->sent && call->fault.status == STACK_ERROR_NOT_FOUND) {
        if (!stack__http_has_error_body(answer))
            return NO_ROUTE;
        if (stack__http_error_says(answer, "install stack version not found"))
            return NO_STACK_VERSION;
    }
    if (to->sent && call->fault.status == STACK_ERROR_AUTH && answer->status == 403 &&
        stack__http_error_says(answer, "token is not allowed on this api"))
        return WRONG_HOST;
    return ORDINARY;
}

static void advise(stack__call *call, const char *subject, const char *advice)
{
    snprintf(call->fault.subject, sizeof call->fault.subject, "%s", subject);
    stack__fault_append(&call->fault, " %s", advice);
}

static void advise_generation_1(stack__call *call, const route *to, refusal why)
{
    bool is_report = to->request.body != NULL;
    if (why == NO_ROUTE)
        advise(call, "api_url",
               "The route itself is missing. Check api_url; if it is right, this control plane no "
               "longer takes a phone_home_id, so use install_id with a token (generation 2).");
    else if (!is_report)
        advise(call, "phone_home_id",
               "Check phone_home_id, which changes with each stack version, and api_url. Newer "
               "control planes want install_id with a token (generation 2) instead.");
    else
        advise(call, "phone_home_id",
               "Check that install_id and phone_home_id belong together. Newer control planes "
               "want phone_home_url with a token (generation 2) instead.");
}

static void advise_generation_2(stack__call *call, const route *to, refusal why)
{
    const char *url =
        to->request.body && call->request->phone_home_url ? "phone_home_url" : "api_url";
    if (why == NO_ROUTE)
        advise(call, url,
               "The route itself is missing. Check the URL; if it is right, this control plane "
               "may be an older one that wants a phone_home_id (generation 1).");
    else if (why == WRONG_HOST)
        advise(call, url,
               "This host turns away every stack's token, so a new one will not help. Ask the "
               "vendor for the address of the stack API, which is usually stack.DOMAIN in place of "
               "runner.DOMAIN, and set api_url to it.");
    else if (why == NO_STACK_VERSION)
        advise(call, "",
               "The install was found and the token accepted, but the vendor has made no stack "
               "version for the install yet. Ask the vendor to generate one, then try again.");
    else if (call->fault.status == STACK_ERROR_NOT_FOUND)
        advise(call, "install_id",
               "Check install_id, and that the token belongs to the install's organisation and "
               "has permission for it: a token without permission gets this 404 too.");
    else
        advise(call, "api_token",
               "Check that the token is for this control plane, has not expired and may use this "
               "install.");
}

/* Some control planes serve generation 2 on stack.X and not on runner.X. One of the two must be
 * api_url's origin: a config that names a vendor's host does not vouch for that host's twin.
 * Returns the refusal that the call is left with. */
static refusal try_twin(stack__call *call, route *to, refusal why)
{
    const stack__url first_url = to->request.url, *base = &call->client->base;
    stack__url twin;
    if (!stack__url_twin(&twin, &call->arena, &first_url) ||
        !(stack__url_same_origin(&first_url, base) || stack__url_same_origin(&twin, base)))
        return why;
    const char *reason = why == NO_ROUTE ? "lacks the route" : "takes no stack's token";
    stack__log(call, STACK_LOG_INFO, "%s %s; trying %s.", first_url.origin, reason, twin.origin);
    stack__fault first = call->fault;
    to->request.url = twin;
    to->is_guess = true;
    stack_status status = stack__retry(call, attempt, to);
    refusal second = refusal_of(call, to);
    if (second == NO_ROUTE || (status == STACK_ERROR_DNS && to->sent)) {
        call->fault = first;
        stack__fault_append(&call->fault, " %.200s was tried too, but %s.", twin.origin,
                            second == NO_ROUTE ? "lacks the route" : "its name does not resolve");
        return why;
    }
    if (status != STACK_OK && status != STACK_ERROR_CANCELLED && status != STACK_ERROR_NO_MEMORY)
        stack__fault_append(&call->fault, " That host was tried because %.200s %s.",
                            first_url.origin, reason);
    return second;
}

static stack_status send_to(stack__call *call, route *to)
{
    const stack__url *url = &to->request.url;
    if (!url->path || !to->request.shown_path)
        return stack__fail_memory(&call->fault);
    stack__retry(call, attempt, to);
    refusal why = refusal_of(call, to);
    if (!is_generation_1(call) && (why == NO_ROUTE || why == WRONG_HOST))
        why = try_twin(call, to, why);
    stack_status status = call->fault.status;
    if (status != STACK_OK && call->arena.failed)
        return stack__fail_memory(&call->fault);
    if (to->sent && (status == STACK_ERROR_AUTH || status == STACK_ERROR_NOT_FOUND))
        (is_generation_1(call) ? advise_generation_1 : advise_generation_2)(call, to, why);
    return status;
}

/* The base's path, `before`, an escaped id and `after`. NULL if memory ran out. */
static const char *make_path(stack__call *call, const char *before, const char *id,
                             const char *after)
{
    const char *escaped = stack__url_escape(&call->arena, id);
    if (!escaped)
        return NULL;
    return stack__arena_format(&call->arena, "%s%s%s%s", call->client->base.path, before, escaped,
                               after);
}

static stack_status fetch(stack_config **config, stack__call *call)
{
    const stack_request *request = call->request;
    route to = {.request = {.url = call->client->base, .limit = STACK__MAX_DOCUMENT}};
    if (is_generation_1(call)) {
        to.request.shown_path = stack__arena_format(
            &call->arena, "%s/v1/stack-runs/" SHOWN_ID "/config", to.request.url.path);
        to.request.url.path = make_path(call, "/v1/stack-runs/", request->phone_home_id, "/config");
    } else if (request->install_id) {
        to.request.url.path = make_path(call, "/v1/stacks/", request->install_id, "/config");
        to.request.shown_path = to.request.url.path;
    } else {
        return stack__fail(&call->fault, STACK_ERROR_INVALID, "install_id",
                           "Reading a config needs install_id, or phone_home_id for a generation "
                           "1 control plane. Neither is set.");
    }
    if (send_to(call, &to) == STACK_OK &&
        stack__config_parse(config, to.answer.body.data, to.answer.body.length,
                            STACK__CONFIG_ANSWERED, &call->fault) != STACK_OK) {
        stack__http_attribute(call, &to.answer);
        if (call->fault.status == STACK_ERROR_BAD_RESPONSE)
            stack__fault_append(&call->fault, " It came from %.200s; check that api_url is right.",
                                to.request.url.origin);
    }
    if (*config && request->keeps_answer)
        (*config)->answer = to.answer.body;
    else
        stack__buffer_free(&to.answer.body);
    return call->fault.status;
}

/* The config is read now, because applying a saved plan does not repeat an earlier read; and only
 * once, because each read may mint a runner token. `purpose` follows "The config was read". */
static stack_status read_before_report(stack__call *call, const char *purpose)
{
    if (!call->config && fetch(&call->config, call) != STACK_OK &&
        call->fault.status != STACK_ERROR_CANCELLED)
        stack__fault_append(&call->fault, " The config was read %s.", purpose);
    return call->fault.status;
}

/* A vendor's proxy gets the token once the control plane itself has named it. */
static stack_status confirm_foreign_url(stack__call *call, const stack__url *url)
{
    if (!stack__url_is_https(url) && !stack__url_is_loopback(url))
        return stack__fail(&call->fault, STACK_ERROR_REFUSED, "phone_home_url",
                           "phone_home_url is on %.200s, which is not the origin of api_url and "
                           "does not use HTTPS, so the token is not sent there. Use an https:// "
                           "URL.",
                           url->origin);
    if (read_before_report(call, "to confirm phone_home_url, which is on another origin than "
                                 "api_url") != STACK_OK)
        return call->fault.status;
    size_t length;
    const char *named =
        stack_value_string(stack_config_find(call->config, "phone_home_url"), &length);
    const char *given = call->request->phone_home_url;
    if (length == strlen(given) && memcmp(named, given, length) == 0)
        return STACK_OK;
    return stack__fail(&call->fault, STACK_ERROR_REFUSED, "phone_home_url",
                       "phone_home_url is on %.200s, which is not the origin of api_url, and the "
                       "install's config does not give that URL, so the token is not sent there. "
                       "Use the config's phone_home_url unchanged.",
                       url->origin);
}

/* The URL is never quoted: the earliest servers put a phone-home id in it. */
static stack_status address_given_url(stack__http_request *report, stack__call *call)
{
    stack__arena *arena = &call->arena;
    const stack__url *base = &call->client->base;
    stack__url url, twin;
    stack_status status = stack__url_parse(&url, arena, call->request->phone_home_url);
    if (status == STACK_ERROR_INVALID || (status == STACK_OK && url.user))
        return stack__fail(&call->fault, STACK_ERROR_INVALID, "phone_home_url",
                           "phone_home_url must be an http:// or https:// URL with a host and no "
                           "user name. Use the one in the install's config.");
    const char *id = stack__url_escape(arena, call->request->install_id);
    const char *ending = id ? stack__arena_format(arena, "/v1/stacks/%s/phone-home", id) : NULL;
    if (status == STACK_OK && stack__has_suffix(url.path, "/"))
        url.path = stack__arena_copy(arena, url.path, strlen(url.path) - 1);
    bool is_twin = status == STACK_OK && stack__url_twin(&twin, arena, base) &&
                   stack__url_same_origin(&url, &twin);
    if (status != STACK_OK || !ending || arena->failed)
        return stack__fail_memory(&call->fault);
    if (!stack__has_suffix(url.path, ending))
        return stack__fail(&call->fault, STACK_ERROR_INVALID, "phone_home_url",
                           "phone_home_url must end with %.300s, the report route of install_id. "
                           "Take both from the same config; if its URL ends with a phone-home id, "
                           "report with phone_home_id instead.",
                           ending);
    report->url = url;
    report->shown_path = url.path;
    if (is_twin || stack__url_same_origin(&url, base))
        return STACK_OK;
    return confirm_foreign_url(call, &url);
}

static stack_status address_report(stack__http_request *report, stack__call *call)
{
    const stack_request *request = call->request;
    if (!request->install_id)
        return stack__fail(&call->fault, STACK_ERROR_INVALID, "install_id",
                           "A report needs install_id, which is not set or is blank.");
    if (!is_generation_1(call)) {
        if (request->phone_home_url)
            return address_given_url(report, call);
        report->url.path = make_path(call, "/v1/stacks/", request->install_id, "/phone-home");
        report->shown_path = report->url.path;
        return STACK_OK;
    }
    if (request->phone_home_url || request->last_input) {
        const char *name = request->phone_home_url ? "phone_home_url" : "inputs";
        return stack__fail(&call->fault, STACK_ERROR_INVALID, name,
                           "%s belongs to generation 2 and phone_home_id to generation 1. Remove "
                           "one of them.",
                           name);
    }
    const char *start = make_path(call, "/v1/installs/", request->install_id, "/phone-home/");
    const char *id = stack__url_escape(&call->arena, request->phone_home_id);
    if (!start || !id)
        return stack__fail_memory(&call->fault);
    report->url.path = stack__arena_format(&call->arena, "%s%s", start, id);
    report->shown_path = stack__arena_format(&call->arena, "%s" SHOWN_ID, start);
    return STACK_OK;
}

static void send_report(stack__call *call, route *to)
{
    stack_status status = send_to(call, to);
    if (to->sent && call->fault.http_status == 413)
        stack__fault_append(&call->fault,
                            " The report has %zu bytes, which is more than the server or a proxy "
                            "takes. Report fewer or shorter outputs and inputs.",
                            to->request.body->length);
    if (to->lost == 0 || status == STACK_ERROR_NO_MEMORY)
        return;
    if (status == STACK_OK)
        stack__log(call, STACK_LOG_WARNING,
                   "The report arrived. An earlier attempt got no answer from the control plane, "
                   "so it may have arrived more than once.");
    else
        stack__fault_append(&call->fault,
                            " The report may have arrived all the same: it was sent %d time%s with "
                            "no answer from the control plane, which records each copy of a Create "
                            "or an Update.",
                            to->lost, to->lost == 1 ? "" : "s");
}

/* A Delete records nothing. A generation 1 report sets no input, and lands on the version that its
 * id names. */
static bool needs_stale_check(const stack__call *call, stack_report kind)
{
    return call->client->refuses_stale_reports && kind != STACK_REPORT_DELETE &&
           !is_generation_1(call);
}

static stack_status check_staleness(stack__buffer *body, stack__call *call, stack_report kind,
                                    stack__inputs *inputs)
{
    size_t count = inputs->count;
    if (!stack__may_be_stale(call->request, inputs)) {
        stack__log(call, STACK_LOG_INFO,
                   "The report has no stack_version_id and repeats no input, so "
                   "refuse_stale_reports has nothing to compare.");
        return STACK_OK;
    }
    if (read_before_report(call, "because refuse_stale_reports is on, and the report was not "
                                 "sent") != STACK_OK ||
        stack__refuse_stale(call, inputs, call->config) != STACK_OK || inputs->count == count)
        return call->fault.status;
    stack__buffer_truncate(body, 0);
    return stack__payload_write(body, call->request, kind, inputs, &call->fault);
}

static void phone_home(stack__call *call, stack_report kind)
{
    const stack_request *request = call->request;
    stack__buffer body = {0};
    stack__inputs inputs = {0};
    route to = {.request = {.url = call->client->base, .body = &body, .is_report = true}};
    bool checks = needs_stale_check(call, kind);
    if ((checks || request->last_input) && !stack__inputs_gather(&inputs, &call->arena, request))
        stack__fail_memory(&call->fault);
    else if (stack__payload_write(&body, request, kind, request->last_input ? &inputs : NULL,
                                  &call->fault) == STACK_OK &&
             address_report(&to.request, call) == STACK_OK &&
             (!checks || check_staleness(&body, call, kind, &inputs) == STACK_OK))
        send_report(call, &to);
    stack__buffer_free(&to.answer.body);
    stack__buffer_free(&body);
}

/* A NULL handle is a constructor's, which ran out of memory. */
static stack_status begin(stack__call *call, const stack_request *request)
{
    *call = (stack__call){.client = request ? request->client : NULL, .request = request};
    if (!request || !request->client)
        return stack__fail_memory(&call->fault);
    if (stack__client_check(call->client, &call->fault) != STACK_OK)
        return call->fault.status;
    call->fault = request->fault;
    stack__hide(call, request->phone_home_id);
    stack__hide(call, call->client->base.password);
    return call->fault.status;
}

static stack_status end(stack__call *call, stack_error **error)
{
    stack_status status = stack__fault_export(&call->fault, error);
    stack_config_free(call->config);
    stack__arena_free(&call->arena);
    return status;
}

stack_status stack_fetch_config(stack_config **config, stack_request *request, stack_error **error)
{
    stack__call call = {0};
    if (!config) {
        stack__fail(&call.fault, STACK_ERROR_INVALID, NULL, "The config out-parameter is NULL.");
        return end(&call, error);
    }
    *config = NULL;
    if (begin(&call, request) == STACK_OK)
        fetch(config, &call);
    return end(&call, error);
}

stack_status stack_phone_home(stack_request *request, stack_report kind, stack_error **error)
{
    stack__call call;
    if (begin(&call, request) == STACK_OK)
        phone_home(&call, kind);
    return end(&call, error);
}
