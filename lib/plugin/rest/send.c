/* Sending a request, and deciding whether it may be sent again. */
#include "plugin/engine/secrets.h"
#include "plugin/rest/exchange.h"
#include "plugin/rest/path.h"
#include "util/net/retry.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_REPLY = 64 * 1024 * 1024
};

/* RFC 9110, section 9.2.2. */
#define IDEMPOTENT_METHODS "GET HEAD PUT DELETE OPTIONS TRACE"

typedef struct attempts {
    stack__rest_exchange *exchange;
    stack__net_request first; /* Before any redirect. */
    stack__net_call net;
    stack__retry retry;
    bool succeeded;
    bool may_be_done; /* It is not idempotent, and the API may have carried it out. */
} attempts;

/* Whether nothing rules out that the server acted on the request that was last sent. */
static bool may_have_acted(const stack__net_answer *answer)
{
    int status = answer->status;
    bool was_declined = status == 307 || status == 308 || (status / 100 == 4 && status != 408);
    return answer->was_sent && !was_declined;
}

static bool attempt(void *context, int64_t *retry_after_ms)
{
    attempts *self = context;
    stack__rest_exchange *exchange = self->exchange;
    const stack__net_answer *answer = &exchange->answer;
    exchange->request = self->first;
    self->succeeded = stack__net_send(&exchange->answer, &self->net, &exchange->request);
    if (self->succeeded)
        return false;

    bool is_once = self->first.sending == STACK__NET_ONCE;
    if (is_once && exchange->request.sending != STACK__NET_ONCE) {
        /* After a 303, only the GET that it led to is repeated. */
        self->may_be_done = true;
        self->first = exchange->request;
    } else if (is_once && may_have_acted(answer)) {
        self->may_be_done = true;
        return false;
    }
    bool is_busy = answer->status == 429 || answer->status == 503;
    if (is_busy && self->retry.max_retries < exchange->client->max_retries_when_busy)
        self->retry.max_retries++;
    *retry_after_ms = self->net.failure.retry_after_ms;
    return self->net.failure.transient;
}

static void announce_retry(void *context, const char *plan)
{
    const attempts *self = context;
    stack_tf_log(self->exchange->call, STACK_TF_LOG_WARNING, "%s %s %s", self->exchange->shown,
                 self->net.failure.message, plan);
}

static void explain(attempts *self)
{
    stack_tf_call *call = self->exchange->call;
    stack__net_failure *failure = &self->net.failure;
    if (failure->status == STACK__NET_NO_MEMORY) {
        call->scope.arena.failed = true;
        return;
    }
    bool cancelled = self->retry.cancelled || failure->status == STACK__NET_CANCELLED;
    if (cancelled)
        stack__net_append(failure, "%s",
                          *failure->message ? " It was cancelled before the next attempt."
                                            : "was cancelled.");
    stack__net_append(failure, "%s", self->retry.gave_up);
    const char *advice = cancelled ? " Run the command again to finish." : "";
    /* What a router, or a web site at the API's address, says to a path that it does not know. */
    if (!cancelled && self->exchange->answer.status >= 404 && self->exchange->answer.status <= 406)
        advice = " If the request looks right, check the provider's `url`.";
    if (self->may_be_done)
        advice = " It may have been carried out all the same, so it was not repeated. Look in the "
                 "API before you try again, and import or delete any object that it made.";
    stack__rest_fail(self->exchange, failure, cancelled ? "Request cancelled" : "Request failed",
                     advice);
}

static const stack_rest_reply *perform(stack__rest_exchange *exchange)
{
    stack_tf_call *call = exchange->call;
    attempts self = {
        .exchange = exchange, .first = exchange->request, .net = stack__rest_net_call(exchange)};
    self.net.cancel_fd = stack_tf_cancel_fd(call);
    self.retry = (stack__retry){.max_retries = exchange->client->max_retries,
                                .deadline_ms = STACK__FOREVER,
                                .cancel_fd = self.net.cancel_fd,
                                .attempt = attempt,
                                .announce = announce_retry,
                                .context = &self};
    if (stack_tf_failed(call))
        return NULL;
    stack__retry_run(&self.retry);
    if (self.succeeded)
        return stack__rest_make_reply(exchange);
    explain(&self);
    stack__buffer_free(&exchange->answer.body);
    return NULL;
}

/* A GET of the base URL, with no headers yet; NULL after an error. */
static stack__rest_exchange *start(stack_tf_call *call)
{
    if (stack_tf_failed(call))
        return NULL;
    stack__rest_client *client = call->configuration ? call->configuration->client : NULL;
    if (!client || call->entity->kind == STACK__FUNCTION) {
        stack__diagnose_bug(call,
                            "%s sent a request without the provider's settings. A request needs a "
                            "`rest` from STACK_REST_API and a provider that is configured, which "
                            "it may not be in a function, a validator or `plan`.",
                            call->entity->name);
        return NULL;
    }
    stack__rest_exchange *exchange = stack__arena_alloc(&call->scope.arena, sizeof *exchange);
    if (!exchange)
        return NULL;
    exchange->call = call;
    exchange->client = client;
    exchange->request = (stack__net_request){.method = "GET",
                                             .url = client->base,
                                             .proxy = client->proxy,
                                             .user_agent = client->user_agent,
                                             .timeout_ms = client->timeout_ms,
                                             .connect_timeout_ms = client->connect_timeout_ms,
                                             .limit = MAX_REPLY,
                                             .follows_see_other = true};
    return exchange;
}

static bool holds_secret(stack_tf_call *call, const char *text)
{
    return strcmp(stack__secrets_hide(call, text, strlen(text)), text) != 0;
}

/* A handler may send a credential of its own, in a header, the URL or the body. */
static bool is_anonymous(const stack__rest_exchange *exchange)
{
    stack_tf_call *call = exchange->call;
    const stack__net_request *request = &exchange->request;
    if (exchange->client->has_credentials ||
        stack__rest_has_header(request->headers, stack__text_from("Authorization")) ||
        stack__rest_has_header(request->headers, stack__text_from("Cookie")))
        return false;
    for (const struct curl_slist *header = request->headers; header; header = header->next)
        if (holds_secret(call, header->data))
            return false;
    return !holds_secret(call, request->url.path) && !holds_secret(call, request->url.query) &&
           !(request->body.data && holds_secret(call, request->body.data));
}

static const stack_rest_reply *finish(stack__rest_exchange *exchange)
{
    stack_tf_call *call = exchange->call;
    stack__arena *arena = &call->scope.arena;
    stack__net_request *request = &exchange->request;
    for (const struct curl_slist *header = exchange->client->headers; header; header = header->next)
        stack__rest_offer_line(arena, &request->headers, header->data);
    /* An empty value keeps libcurl from labelling an empty body as a form. */
    if (request->body.data)
        stack__rest_offer_line(arena, &request->headers,
                               request->body.length ? "Content-Type: application/json"
                                                    : "Content-Type:");
    if (stack_tf_failed(call))
        return NULL;
    /* It matters only in clear, and costs a search. */
    request->is_anonymous = !stack__url_is_https(&request->url) && is_anonymous(exchange);
    return perform(exchange);
}

static void add_own_headers(stack__rest_exchange *exchange, const char *const *lines)
{
    stack__arena *arena = &exchange->call->scope.arena;
    for (; lines && *lines; lines++) {
        const char *flaw = stack__rest_line_flaw(*lines);
        if (flaw) {
            stack_tf_error(exchange->call, NULL, "Request failed",
                           "%s was not sent, because it has a header %s. If that comes from an "
                           "argument, change it; otherwise report this to the provider's author.",
                           exchange->shown, flaw);
            return;
        }
        const char *line = stack__arena_copy(arena, *lines, strlen(*lines));
        if (!line)
            return;
        stack__text name, value;
        stack__header_split(stack__text_from(line), &name, &value);
        stack__rest_offer_header(arena, &exchange->request.headers, name, value);
        if (!stack__header_is(name, "Content-Type") && !stack__header_is(name, "Accept"))
            stack__rest_add_header_secret(arena, &exchange->secrets, value);
    }
}

static bool is_among(const char *words, const char *method)
{
    return stack__words_have(words, method, strlen(method));
}

static bool are_statuses(const char *words)
{
    size_t length;
    for (const char *word; (word = stack__words_next(&words, &length)) != NULL;)
        if (length != 3 || strspn(word, STACK__DIGITS) != 3)
            return false;
    return true;
}

static const char *flaw_of(const stack_rest_request *request, const char *method)
{
    if (!*method || !stack__text_has_only(method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-"))
        return "The method of a request must be capital letters, such as POST.";
    if (request->body && !strcmp(method, "HEAD"))
        return "A HEAD request cannot have a body.";
    if (!are_statuses(request->expected))
        return "The `expected` of a request must be statuses with spaces between them, such as "
               "\"404 409\".";
    return NULL;
}

const stack_rest_reply *stack_rest_send(stack_tf_call *call, const stack_rest_request *request)
{
    stack__rest_exchange *exchange = start(call);
    if (!exchange)
        return NULL;
    const char *method = request && request->method ? request->method : "GET";
    const char *flaw = request ? flaw_of(request, method) : "stack_rest_send needs a request.";
    if (flaw) {
        stack__diagnose_bug(call, "%s", flaw);
        return NULL;
    }
    const char *path = stack__rest_fill_path(call, request->path, request->values);
    if (!path)
        return NULL;

    stack__net_request *out = &exchange->request;
    size_t length = strcspn(path, "?");
    out->method = method;
    out->url.path = stack_tf_format(call, "%s%.*s", out->url.path, (int)length, path);
    out->url.query = path + length;
    out->expected = request->expected;
    /* Servers want a Content-Length with these, even if it is 0. */
    if (request->body || is_among("POST PUT PATCH", method))
        out->body = stack__text_from(request->body ? request->body : "");
    if (!request->idempotent && !is_among(IDEMPOTENT_METHODS, method))
        out->sending = STACK__NET_ONCE;
    exchange->shown = stack_tf_format(call, "%s %s%s%s", method, out->url.origin,
                                      exchange->client->base.path, path);
    if (!exchange->shown)
        return NULL;
    add_own_headers(exchange, request->headers);
    return finish(exchange);
}

const stack_rest_reply *stack__rest_follow(stack_tf_call *call, const stack_rest_reply *from,
                                           const char *link)
{
    stack__rest_exchange *exchange = from ? start(call) : NULL;
    if (!exchange)
        return NULL;
    const stack__rest_exchange *source = stack__rest_exchange_of(from);
    stack__url target, *url = &exchange->request.url;
    int problem =
        link ? stack__url_resolve(&target, &call->scope.arena, &source->request.url, link) : EINVAL;
    if (problem == ENOMEM)
        call->scope.arena.failed = true;
    else if (problem)
        stack_tf_error(call, NULL, "Request failed",
                       "%s answered with a link that is not an HTTP URL. Check that url is the "
                       "API's.",
                       source->shown);
    else if (!stack__url_same_origin(&target, url))
        stack_tf_error(call, NULL, "Request failed",
                       "%s answered with a link to another origin (%s), where credentials are not "
                       "sent. If that is the API, set url to it.",
                       source->shown, target.origin);
    if (problem || stack_tf_failed(call))
        return NULL;
    url->path = target.path;
    url->query = target.query;
    /* The query is the server's, and may hold a signature that no call knows to hide. */
    exchange->shown =
        stack_tf_format(call, "GET %s%s%s", url->origin, url->path, *url->query ? "?..." : "");
    return finish(exchange);
}
