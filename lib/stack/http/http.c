/* What libstack adds to a request, and how it reads the control plane's errors. */
#include "stack/http/http.h"

#include "util/net/header.h"

#include <stdio.h>
#include <string.h>

enum {
    CLOCK_SLACK_MS = 20 /* libcurl's clock may be a tick ahead of ours. */
};

typedef struct sending {
    stack__call *call;
    const stack__http_request *request;
} sending;

static const char *const error_keys[] = {"description", "error"};

/* The text that the control plane's error body has for people, or an absent value. */
static stack__json error_text(const stack__buffer *json)
{
    stack__json body;
    stack__json_parse(&body, json->data, json->length, NULL);
    for (size_t i = 0; i < STACK__COUNT(error_keys); i++) {
        stack__json text = stack__json_get(body, error_keys[i]);
        if (text.kind == STACK__JSON_STRING && !stack__json_is(text, ""))
            return text;
    }
    return (stack__json){0};
}

bool stack__http_has_error_body(const stack__net_answer *answer)
{
    return error_text(&answer->body).kind != STACK__JSON_ABSENT;
}

bool stack__http_error_says(const stack__net_answer *answer, const char *words)
{
    stack__json body;
    stack__json_parse(&body, answer->body.data, answer->body.length, NULL);
    for (size_t i = 0; i < STACK__COUNT(error_keys); i++) {
        stack__json text = stack__json_get(body, error_keys[i]);
        if (text.kind == STACK__JSON_STRING &&
            stack__text_find(text.text, text.length, words, strlen(words)))
            return true;
    }
    return false;
}

static const char *method_of(const stack__http_request *request)
{
    return request->body ? "POST" : "GET";
}

stack_status stack__http_fail(stack__call *call, const stack__http_request *request,
                              stack_status status, const char *subject, const char *format, ...)
{
    char rest[sizeof call->failure.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(rest, sizeof rest, format, arguments);
    va_end(arguments);
    return stack__failure_set(&call->failure, status, subject, "%s %.200s%.200s %s",
                              method_of(request), request->url.origin, request->shown_path, rest);
}

static void excerpt(void *context, char out[STACK__EXCERPT_SIZE], const char *text, size_t length)
{
    stack__excerpt_write(out, ((sending *)context)->call, text, length);
}

/* Other JSON is not quoted, since it may be a config or hold a token. */
static void quote_json(void *context, char out[STACK__EXCERPT_SIZE], const stack__buffer *body)
{
    stack__call *call = ((sending *)context)->call;
    stack__buffer decoded = {0};
    stack__json text = error_text(body);
    out[0] = '\0';
    if (text.kind == STACK__JSON_STRING && stack__json_append_decoded(&decoded, text))
        stack__excerpt_write(out, call, decoded.data, decoded.length);
    call->arena.failed |= decoded.failed;
    stack__buffer_free(&decoded);
}

static void log_answer(void *context, int status, int milliseconds)
{
    const sending *self = context;
    stack__call_log(self->call, STACK_LOG_DEBUG, "%s %s%s answered %d in %d ms.",
                    method_of(self->request), self->request->url.origin, self->request->shown_path,
                    status, milliseconds);
}

/* They may hold a gateway's credential, so no other origin gets them, not even the stack host. */
static struct curl_slist *callers_headers(stack__call *call, const stack__http_request *request)
{
    struct curl_slist *list = NULL;
    if (request->third_party || !stack__url_same_origin(&request->url, &call->client->base))
        return NULL;
    for (size_t i = call->request->header_count; i-- > 0;) {
        struct curl_slist *header = stack__arena_alloc(&call->arena, sizeof *header);
        if (header)
            *header = (struct curl_slist){call->request->headers[i], list};
        list = header;
    }
    return list;
}

/* A lack of memory shows in the arena, and then nothing is sent. */
static void describe(stack__net_request *out, stack__call *call, const stack__http_request *request)
{
    stack__arena *arena = &call->arena;
    const stack_client *client = call->client;
    const char *products = call->request->user_agent;
    *out = (stack__net_request){
        .method = method_of(request),
        .url = request->url,
        .user_agent = stack__arena_format(arena, "%s%slibstack/%s", products ? products : "",
                                          products ? " " : "", stack_version()),
        .headers = callers_headers(call, request),
        .timeout_ms = stack__call_time_left(call, request->is_report ? client->report_timeout_ms
                                                                     : client->timeout_ms),
        .connect_timeout_ms = client->timeout_ms,
        .limit = request->limit,
        .third_party = request->third_party,
    };
    stack__header_add(arena, &out->headers, "Accept", "application/json");
    if (request->token) {
        const char *value = stack__arena_format(arena, "Bearer %s", request->token);
        stack__header_add(arena, &out->headers, "Authorization", value ? value : "");
        out->url.user = NULL;
    }
    if (request->body) {
        stack__header_add(arena, &out->headers, "Content-Type", "application/json");
        out->body = (stack__text){stack__buffer_text(request->body), request->body->length};
        out->sending = STACK__NET_ONCE_ALONE;
    }
}

stack_status stack__http_send(stack__net_answer *answer, stack__call *call,
                              const stack__http_request *request)
{
    stack__net_request described;
    describe(&described, call, request);
    stack__net_answer_clear(answer);
    if (described.timeout_ms == 0)
        return stack__call_expire(call, "before %s %.200s%.200s was sent", described.method,
                                  request->url.origin, request->shown_path);
    if (stack__client_proxy(&described.proxy, &call->arena, call->client, &request->url,
                            &call->failure) != STACK_OK)
        return call->failure.status;
    stack__excerpt_add_secret(call, described.proxy.password);

    stack__net_call net = {.client = &call->client->net,
                           .arena = &call->arena,
                           .cancel_fd = call->request->cancel_fd,
                           .context = &(sending){call, request},
                           .excerpt = excerpt,
                           .quote_json = quote_json,
                           .answered = log_answer};
    if (stack__net_send(answer, &net, &described))
        return STACK_OK;
    stack_status status = stack__client_adopt(&call->failure, &net.failure);
    if (status == STACK_ERROR_TIMEOUT &&
        stack__call_time_left(call, CLOCK_SLACK_MS) < CLOCK_SLACK_MS) {
        stack__call_expire(call, "during %s %.200s%.200s, %s", described.method,
                           request->url.origin, request->shown_path,
                           answer->was_sent ? "which had no complete answer"
                                            : "which had no connection yet");
    } else if (*net.failure.message) {
        stack__http_fail(call, request, status, net.failure.subject, "%s", net.failure.message);
        call->failure.transient = net.failure.transient;
        call->failure.retry_after_ms = net.failure.retry_after_ms;
    }
    return stack__http_attribute(call, answer);
}
