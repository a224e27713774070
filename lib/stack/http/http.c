/* What an answer means: success, a redirect to follow, or a failure to explain. */
#include "stack/http/http.h"

#include "util/os/clock.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_REDIRECTS = 10
};

static const char *const error_keys[] = {"description", "error"};

/* The text that the control plane's error body has for people, or an absent value. */
static stack__json error_text(const stack__http_answer *answer)
{
    stack__json body;
    stack__json_parse(&body, answer->body.data, answer->body.length, NULL);
    for (size_t i = 0; i < STACK__COUNT(error_keys); i++) {
        stack__json text = stack__json_get(body, error_keys[i]);
        if (text.kind == STACK__JSON_STRING && !stack__json_is(text, ""))
            return text;
    }
    return (stack__json){0};
}

bool stack__http_has_error_body(const stack__http_answer *answer)
{
    return error_text(answer).kind != STACK__JSON_ABSENT;
}

bool stack__http_error_says(const stack__http_answer *answer, const char *words)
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

static char first_character(const stack__http_answer *answer)
{
    size_t length = answer->body.length;
    return *stack__text_trim(stack__buffer_text(&answer->body), &length);
}

/* The label alone is not enough: some servers put it on JSON, on "ok" and on no body at all. */
static bool is_html(const stack__http_answer *answer)
{
    char first = first_character(answer);
    if (first == '<')
        return true;
    if (!answer->labelled_html || first == '{' || first == '[' || first == '"')
        return false;
    return answer->body.length ? memchr(answer->body.data, '<', answer->body.length) != NULL
                               : answer->unfinished;
}

static stack_status fail_html(stack__call *call, const stack__http_request *request,
                              stack_status status, int http_status)
{
    return stack__http_fail(call, request, status, NULL,
                            "answered %d with an HTML page, so a proxy, a firewall or a sign-in "
                            "page probably answered instead of the API. Check api_url and the "
                            "proxy settings.",
                            http_status);
}

/* Other JSON is not quoted, since it may be a config or hold a token. */
static void quote_body(char out[STACK__EXCERPT_SIZE], stack__call *call,
                       const stack__http_answer *answer)
{
    stack__buffer decoded = {0};
    stack__json text = error_text(answer);
    char first = first_character(answer);
    out[0] = '\0';
    if (text.kind == STACK__JSON_STRING && stack__json_append_decoded(&decoded, text))
        stack__excerpt_write(out, call, decoded.data, decoded.length);
    else if (first != '{' && first != '[')
        stack__excerpt_write(out, call, stack__buffer_text(&answer->body), answer->body.length);
    call->arena.failed |= decoded.failed;
    stack__buffer_free(&decoded);
}

static stack_status classify(int http_status)
{
    if (http_status == 401 || http_status == 403)
        return STACK_ERROR_AUTH;
    if (http_status == 404)
        return STACK_ERROR_NOT_FOUND;
    if (http_status == 408 || http_status == 429 || http_status >= 500)
        return STACK_ERROR_SERVER;
    return STACK_ERROR_REFUSED;
}

static stack_status explain_refusal(stack__call *call, const stack__http_request *request,
                                    const stack__http_answer *answer)
{
    if (answer->proxy_advice)
        return stack__http_fail(call, request, STACK_ERROR_REFUSED,
                                call->client->proxies.always ? "proxy_url" : NULL,
                                "answered %d. %s", answer->status, answer->proxy_advice);
    stack_status status = classify(answer->status);
    if (is_html(answer)) {
        fail_html(call, request, status, answer->status);
    } else {
        char said[STACK__EXCERPT_SIZE];
        quote_body(said, call, answer);
        stack__http_fail(call, request, status, NULL, "answered %d%s%s%s", answer->status,
                         *said ? ": " : "", said, stack__text_has_suffix(said, ".") ? "" : ".");
    }
    call->failure.transient = status == STACK_ERROR_SERVER;
    call->failure.retry_after_ms = answer->retry_after_ms;
    return status;
}

static stack_status check_success(stack__call *call, const stack__http_request *request,
                                  const stack__http_answer *answer)
{
    if (is_html(answer))
        return fail_html(call, request, STACK_ERROR_BAD_RESPONSE, answer->status);
    if (request->limit == 0 || answer->body.length == 0)
        return STACK_OK;
    /* Without a length, a broken connection can look like the end of the body. */
    stack__json body;
    stack__json_error problem;
    if (answer->has_length ||
        stack__json_parse(&body, answer->body.data, answer->body.length, &problem) ||
        !problem.cut_off)
        return STACK_OK;
    stack__http_fail(call, request, STACK_ERROR_NETWORK, NULL,
                     "failed: the answer was cut off. Check the network and any proxy.");
    call->failure.transient = true;
    return call->failure.status;
}

static bool is_redirect(const stack__http_answer *answer)
{
    int status = answer->status;
    return answer->location && ((status >= 301 && status <= 303) || status == 307 || status == 308);
}

/* Every request carries a secret in its path, a header or its body, so none leaves its origin. */
static stack_status follow(stack__call *call, stack__http_request *request,
                           const stack__http_answer *answer, int redirects)
{
    stack__url target;
    int problem = stack__url_parse(&target, &call->arena, answer->location);
    if (problem == ENOMEM)
        return stack__failure_no_memory(&call->failure);
    if (problem || !stack__url_same_origin(&target, &request->url)) {
        char origin[STACK__EXCERPT_SIZE] = "not an HTTP URL";
        if (!problem)
            stack__excerpt_write(origin, call, target.origin, strlen(target.origin));
        return stack__http_fail(call, request, STACK_ERROR_REFUSED, NULL,
                                "answered %d, a redirect to another origin (%s), where credentials "
                                "are not sent. If that is the control plane, set api_url to it.",
                                answer->status, origin);
    }
    if (request->body && answer->status < 307)
        return stack__http_fail(call, request, STACK_ERROR_REFUSED, NULL,
                                "answered %d, a redirect that would turn the POST into a GET. Use "
                                "the final URL, or have the server answer 307 or 308.",
                                answer->status);
    if (redirects == MAX_REDIRECTS)
        return stack__http_fail(call, request, STACK_ERROR_REFUSED, NULL,
                                "was redirected more than %d times. Check api_url and any proxy.",
                                MAX_REDIRECTS);
    request->url.path = target.path;
    request->url.query = target.query;
    return STACK_OK;
}

stack_status stack__http_send(stack__http_answer *answer, stack__call *call,
                              const stack__http_request *request)
{
    stack__http_request hop = *request;
    int64_t started = stack__clock_now_ms();
    int64_t timeout =
        request->is_report ? call->client->report_timeout_ms : call->client->timeout_ms;
    stack_status status;
    for (int redirects = 0;; redirects++) {
        status = stack__http_transfer(answer, call, &hop, started + timeout);
        if (status != STACK_OK)
            return status;
        stack__call_log(call, STACK_LOG_DEBUG, "%s %s%s answered %d in %d ms.",
                        hop.body ? "POST" : "GET", hop.url.origin, hop.shown_path, answer->status,
                        (int)(stack__clock_now_ms() - started));
        if (!is_redirect(answer)) {
            status = answer->status / 100 == 2 ? check_success(call, &hop, answer)
                                               : explain_refusal(call, &hop, answer);
            break;
        }
        status = follow(call, &hop, answer, redirects);
        if (status != STACK_OK)
            break;
    }
    return status == STACK_OK ? STACK_OK : stack__http_attribute(call, answer);
}
