#include "stack/routes.h"

#include "stack/auth/auth.h"
#include "stack/config/config.h"
#include "stack/refusal.h"

#include <errno.h>
#include <string.h>

#define SHOWN_ID "{phone_home_id}"

typedef struct route {
    stack__http_request request;
    stack__net_answer answer;
    bool sent;     /* The last failure is this route's, and not that of getting a token. */
    bool is_guess; /* The host may not exist. */
    int lost;      /* Attempts at a report that the control plane may have stored. */
} route;

static bool is_generation_1(const stack__call *call)
{
    return call->request->phone_home_id != NULL;
}

bool stack__route_takes_inputs(const stack_request *request)
{
    return !request->phone_home_id;
}

bool stack__route_lands_on_newest(const stack_request *request)
{
    return !request->phone_home_id;
}

/* The control plane stores a report before the steps that can give a 500, and a gateway's own
 * error says nothing of what the control plane behind it has done. */
static bool may_have_arrived(const stack__net_answer *answer)
{
    return answer->lost || answer->status == 500 || answer->status == 502 ||
           answer->status == 504 || (answer->status >= 500 && !stack__http_has_error_body(answer));
}

static void send_with_token(stack__call *call, route *to, const stack__token *token)
{
    to->sent = true;
    to->request.token = token->text;
    if (stack__http_send(&to->answer, call, &to->request) == STACK_OK)
        return;
    if (to->request.body && may_have_arrived(&to->answer))
        to->lost++;
}

static stack_status attempt(stack__call *call, void *context)
{
    route *to = context;
    stack__token token = {0};
    stack__failure *failure = &call->failure;
    to->sent = false;
    if (!is_generation_1(call) && stack__auth_token(&token, call) != STACK_OK)
        return failure->status;
    send_with_token(call, to, &token);
    if (token.text && failure->status == STACK_ERROR_AUTH && failure->http_status == 401) {
        /* A new exchange replaces the failure, with its own if it has one. */
        to->sent = !token.reused;
        if (stack__auth_replace(&token, call))
            send_with_token(call, to, &token);
    }
    if (failure->status == STACK_ERROR_DNS && to->is_guess && to->sent)
        failure->transient = false;
    return failure->status;
}

static bool is_turned_away(const stack__call *call, const route *to)
{
    stack_status status = call->failure.status;
    return to->sent && (status == STACK_ERROR_AUTH || status == STACK_ERROR_NOT_FOUND);
}

static stack__refusal refusal_of(const stack__call *call, const route *to)
{
    return is_turned_away(call, to) ? stack__refusal_of(&to->answer) : STACK__REFUSAL_ORDINARY;
}

static bool may_be_on_stack_host(stack__refusal why)
{
    return why == STACK__REFUSAL_NO_ROUTE || why == STACK__REFUSAL_WRONG_HOST ||
           why == STACK__REFUSAL_WRONG_HOST_OR_TOKEN;
}

/* Some control planes serve generation 2 on stack.X, the "stack host", and not on runner.X. False
 * for other hosts, and when memory runs out. */
static bool find_stack_host(stack__url *found, stack__arena *arena, const stack__url *url)
{
    static const char label[] = "runner.";
    if (!stack__text_has_prefix(url->host, label) || url->host[strlen(label)] == '\0')
        return false;
    *found = *url;
    const char *host = stack__arena_format(arena, "stack.%s", url->host + strlen(label));
    return host && stack__url_set_host(found, arena, host);
}

/* Whether the URL is on api_url's origin, or on its stack host. */
static bool is_control_plane(stack__call *call, const stack__url *url)
{
    const stack__url *base = &call->client->base;
    stack__url stack_host;
    if (stack__url_same_origin(url, base))
        return true;
    return find_stack_host(&stack_host, &call->arena, base) &&
           stack__url_same_origin(url, &stack_host);
}

/* One of the two hosts must be api_url's: a config that names a vendor's runner.X does not vouch
 * for its stack.X. Returns the refusal that the call is left with. */
static stack__refusal try_stack_host(stack__call *call, route *to, stack__refusal why)
{
    const stack__url first_url = to->request.url, *base = &call->client->base;
    stack__url stack_host;
    if (!find_stack_host(&stack_host, &call->arena, &first_url))
        return why;
    if (!stack__url_same_origin(&first_url, base) && !stack__url_same_origin(&stack_host, base))
        return why;
    const char *reason =
        why == STACK__REFUSAL_NO_ROUTE ? "lacks the route" : "takes no stack's token";
    stack__call_log(call, STACK_LOG_INFO, "%s %s; trying %s.", first_url.origin, reason,
                    stack_host.origin);
    stack__failure first = call->failure;
    to->request.url = stack_host;
    to->is_guess = true;
    stack_status status = stack__call_retry(call, attempt, to);
    stack__refusal second = refusal_of(call, to);
    if (second == STACK__REFUSAL_NO_ROUTE || (status == STACK_ERROR_DNS && to->sent)) {
        call->failure = first;
        /* The lookup was tried only once, and may have failed by chance. */
        call->failure.given_up = status == STACK_ERROR_DNS;
        stack__failure_append(&call->failure, " %.200s was tried too, but %s.", stack_host.origin,
                              second == STACK__REFUSAL_NO_ROUTE ? "lacks the route"
                                                                : "its name does not resolve");
        return why;
    }
    if (status != STACK_OK && status != STACK_ERROR_CANCELLED && status != STACK_ERROR_NO_MEMORY)
        stack__failure_append(&call->failure, " That host was tried because %.200s %s.",
                              first_url.origin, reason);
    return second;
}

static stack_status send_to(stack__call *call, route *to)
{
    const stack__url *url = &to->request.url;
    if (!url->path || !to->request.shown_path)
        return stack__failure_no_memory(&call->failure);
    stack__call_retry(call, attempt, to);
    stack__refusal why = refusal_of(call, to);
    if (!is_generation_1(call) && may_be_on_stack_host(why))
        why = try_stack_host(call, to, why);
    stack_status status = call->failure.status;
    if (status != STACK_OK && call->arena.failed)
        return stack__failure_no_memory(&call->failure);
    if (!is_turned_away(call, to))
        return status;
    call->was_turned_away = true;
    if (is_generation_1(call))
        stack__refusal_advise_generation_1(call, why, to->request.is_report);
    else
        stack__refusal_advise_generation_2(call, why, to->request.is_report);
    return call->failure.status;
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

static stack_status address_config(stack__http_request *get, stack__call *call)
{
    const stack_request *request = call->request;
    *get = (stack__http_request){.url = call->client->base, .limit = STACK__MAX_DOCUMENT};
    if (is_generation_1(call)) {
        get->shown_path = stack__arena_format(&call->arena, "%s/v1/stack-runs/" SHOWN_ID "/config",
                                              get->url.path);
        get->url.path = make_path(call, "/v1/stack-runs/", request->phone_home_id, "/config");
        return STACK_OK;
    }
    if (!request->install_id)
        return stack__failure_set(
            &call->failure, STACK_ERROR_INVALID, "install_id",
            "Reading a config needs install_id, or phone_home_id for a generation "
            "1 control plane. Neither is set.");
    get->url.path = make_path(call, "/v1/stacks/", request->install_id, "/config");
    get->shown_path = get->url.path;
    return STACK_OK;
}

static stack_status parse_answer(stack_config **config, stack__call *call, const route *to)
{
    const stack__buffer *body = &to->answer.body;
    if (stack__config_parse(config, body->data, body->length, STACK__CONFIG_ANSWERED,
                            &call->failure) == STACK_OK)
        return STACK_OK;
    stack__http_attribute(call, &to->answer);
    if (call->failure.status == STACK_ERROR_BAD_RESPONSE)
        stack__failure_append(&call->failure, " It came from %.200s; check that api_url is right.",
                              to->request.url.origin);
    return call->failure.status;
}

static stack_status fetch(stack_config **config, stack__call *call)
{
    route to = {0};
    if (address_config(&to.request, call) != STACK_OK)
        goto done;
    if (send_to(call, &to) != STACK_OK)
        goto done;
    if (parse_answer(config, call, &to) != STACK_OK)
        goto done;
    if (call->request->keeps_answer) {
        (*config)->answer = to.answer.body;
        to.answer.body = (stack__buffer){0};
    }

done:
    stack__buffer_free(&to.answer.body);
    return call->failure.status;
}

/* The config is read now, because applying a saved plan does not repeat an earlier read; and only
 * once, because each read may mint a runner token. `purpose` follows "The config was read". */
static stack_status read_before_report(stack__call *call, const char *purpose)
{
    if (call->config)
        return STACK_OK;
    stack_status status = fetch(&call->config, call);
    if (status != STACK_OK && status != STACK_ERROR_CANCELLED)
        stack__failure_append(&call->failure, " The config was read %s.", purpose);
    return status;
}

stack_status stack__route_read_if_allowed(stack__call *call)
{
    stack_status status = read_before_report(
        call, "to check that the report is up to date, so the report was not sent; with "
              "refuse_stale_reports off, it is sent unchecked");
    if (status == STACK_OK || status == STACK_ERROR_NO_MEMORY || !call->was_turned_away)
        return status;
    /* Reading and reporting are separate permissions, and generation 1 may lack the route. */
    stack__call_log(
        call, STACK_LOG_WARNING,
        "The config cannot be read with this credential (%d), so the report is not checked "
        "for being out of date.",
        call->failure.http_status);
    call->failure = (stack__failure){0};
    return STACK_OK;
}

/* A vendor's proxy gets the token once the control plane itself has named it. */
static stack_status confirm_foreign_url(stack__call *call, const stack__url *url)
{
    if (!stack__url_is_https(url) && !stack__url_is_loopback(url))
        return stack__failure_set(
            &call->failure, STACK_ERROR_REFUSED, "phone_home_url",
            "phone_home_url is on %.200s, which is not the origin of api_url and "
            "does not use HTTPS, so the token is not sent there. Use an https:// "
            "URL.",
            url->origin);
    if (read_before_report(call, "to confirm phone_home_url, which is on another origin than "
                                 "api_url") != STACK_OK)
        return call->failure.status;
    size_t length;
    const char *named =
        stack_value_string(stack_config_find(call->config, "phone_home_url"), &length);
    const char *given = call->request->phone_home_url;
    if (length == strlen(given) && memcmp(named, given, length) == 0)
        return STACK_OK;
    return stack__failure_set(
        &call->failure, STACK_ERROR_REFUSED, "phone_home_url",
        "phone_home_url is on %.200s, which is not the origin of api_url, and the "
        "install's config does not give that URL, so the token is not sent there. "
        "Use the config's phone_home_url unchanged.",
        url->origin);
}

/* The URL is never quoted: the earliest servers put a phone-home id in it. */
static stack_status address_given_url(stack__http_request *post, stack__call *call)
{
    stack__arena *arena = &call->arena;
    stack__url url;
    int problem = stack__url_parse(&url, arena, call->request->phone_home_url);
    if (problem == ENOMEM)
        return stack__failure_no_memory(&call->failure);
    if (problem || url.user)
        return stack__failure_set(
            &call->failure, STACK_ERROR_INVALID, "phone_home_url",
            "phone_home_url must be an http:// or https:// URL with a host and no "
            "user name. Use the one in the install's config.");
    if (stack__text_has_suffix(url.path, "/"))
        url.path = stack__arena_copy(arena, url.path, strlen(url.path) - 1);
    const char *id = stack__url_escape(arena, call->request->install_id);
    const char *ending = id ? stack__arena_format(arena, "/v1/stacks/%s/phone-home", id) : NULL;
    bool is_trusted = is_control_plane(call, &url);
    if (!ending || !url.path || arena->failed)
        return stack__failure_no_memory(&call->failure);
    if (!stack__text_has_suffix(url.path, ending))
        return stack__failure_set(
            &call->failure, STACK_ERROR_INVALID, "phone_home_url",
            "phone_home_url must end with %.300s, the report route of install_id. "
            "Take both from the same config; if its URL ends with a phone-home id, "
            "report with phone_home_id instead.",
            ending);
    post->url = url;
    post->shown_path = url.path;
    if (is_trusted)
        return STACK_OK;
    return confirm_foreign_url(call, &url);
}

stack_status stack__route_address_report(stack__http_request *post, stack__call *call)
{
    const stack_request *request = call->request;
    *post = (stack__http_request){.url = call->client->base, .is_report = true};
    if (!request->install_id)
        return stack__failure_set(&call->failure, STACK_ERROR_INVALID, "install_id",
                                  "A report needs install_id, which is not set or is blank.");
    if (!is_generation_1(call)) {
        if (request->phone_home_url)
            return address_given_url(post, call);
        post->url.path = make_path(call, "/v1/stacks/", request->install_id, "/phone-home");
        post->shown_path = post->url.path;
        return STACK_OK;
    }
    if (request->phone_home_url || request->inputs.last) {
        const char *name = request->phone_home_url ? "phone_home_url" : "inputs";
        return stack__failure_set(
            &call->failure, STACK_ERROR_INVALID, name,
            "%s belongs to generation 2 and phone_home_id to generation 1. Remove "
            "one of them.",
            name);
    }
    const char *start = make_path(call, "/v1/installs/", request->install_id, "/phone-home/");
    const char *id = stack__url_escape(&call->arena, request->phone_home_id);
    if (!start || !id)
        return stack__failure_no_memory(&call->failure);
    post->url.path = stack__arena_format(&call->arena, "%s%s", start, id);
    post->shown_path = stack__arena_format(&call->arena, "%s" SHOWN_ID, start);
    return STACK_OK;
}

static void tell_of_lost_attempts(stack__call *call, int lost)
{
    if (call->failure.status == STACK_OK)
        stack__call_log(
            call, STACK_LOG_WARNING,
            "The report arrived. An earlier attempt may have been stored too, so it may "
            "have arrived more than once.");
    else if (call->failure.status != STACK_ERROR_NO_MEMORY)
        stack__failure_append(
            &call->failure,
            " The report may have arrived all the same: it was sent %d time%s with "
            "no answer that rules this out, and the control plane records each "
            "copy of a Create or an Update.",
            lost, lost == 1 ? "" : "s");
}

stack_status stack__route_send_report(stack__call *call, const stack__http_request *post)
{
    route to = {.request = *post};
    send_to(call, &to);
    if (to.sent && call->failure.http_status == 413)
        stack__failure_append(&call->failure,
                              " The report has %zu bytes, which is more than the server or a proxy "
                              "takes. Report fewer or shorter outputs and inputs.",
                              post->body->length);
    if (to.lost > 0)
        tell_of_lost_attempts(call, to.lost);
    stack__buffer_free(&to.answer.body);
    return call->failure.status;
}

stack_status stack_fetch_config(stack_config **config, stack_request *request, stack_error **error)
{
    stack__call call = {0};
    if (!config) {
        stack__failure_set(&call.failure, STACK_ERROR_INVALID, NULL,
                           "The config out-parameter is NULL.");
        return stack__call_close(&call, error);
    }
    *config = NULL;
    if (stack__call_open(&call, request) == STACK_OK)
        fetch(config, &call);
    return stack__call_close(&call, error);
}
