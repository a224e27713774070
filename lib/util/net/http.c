/* What an answer means: success, a redirect to follow, or a failure to explain. */
#include "util/base/json.h"
#include "util/net/header.h"
#include "util/net/transfer.h"
#include "util/os/clock.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_REDIRECTS = 10
};

static char first_character(const stack__net_answer *answer)
{
    size_t length = answer->body.length;
    return *stack__text_trim(stack__buffer_text(&answer->body), &length);
}

/* The label alone is not enough: some servers put it on JSON, on "ok" and on no body at all. */
static bool is_html(const stack__net_answer *answer)
{
    char first = first_character(answer);
    if (first == '<')
        return true;
    if (!answer->labelled_html || first == '{' || first == '[' || first == '"')
        return false;
    return answer->body.length ? memchr(answer->body.data, '<', answer->body.length) != NULL
                               : answer->unfinished;
}

static stack__net_status classify(int status)
{
    if (status / 100 == 2)
        return STACK__NET_BAD_RESPONSE;
    if (status == 401 || status == 403)
        return STACK__NET_AUTH;
    if (status == 404)
        return STACK__NET_NOT_FOUND;
    if (status == 408 || status == 429 || status >= 500)
        return STACK__NET_SERVER;
    return STACK__NET_REFUSED;
}

/* A success is not quoted, nor all of an error's JSON, since either may hold a token. */
static void quote_body(char out[STACK__EXCERPT_SIZE], const stack__net_call *call,
                       const stack__net_answer *answer)
{
    char first = first_character(answer);
    out[0] = '\0';
    if (answer->status / 100 == 2)
        return;
    if (first == '{' || first == '[')
        call->quote_json(call->context, out, &answer->body);
    else
        call->excerpt(call->context, out, stack__buffer_text(&answer->body), answer->body.length);
}

void stack__net_reject(stack__net_call *call, const stack__net_answer *answer)
{
    stack__net_failure *failure = &call->failure;
    if (answer->proxy_advice) {
        stack__net_fail(failure, STACK__NET_REFUSED,
                        call->client->proxies.always ? "proxy_url" : NULL, "answered %d. %s",
                        answer->status, answer->proxy_advice);
        return;
    }
    stack__net_status status = classify(answer->status);
    if (is_html(answer)) {
        stack__net_fail(failure, status, NULL,
                        "answered %d with an HTML page, so a proxy, a firewall or a sign-in page "
                        "probably answered instead of the API. Check %s and the proxy settings.",
                        answer->status, call->client->words->url);
    } else {
        char said[STACK__EXCERPT_SIZE];
        quote_body(said, call, answer);
        stack__net_fail(failure, status, NULL, "answered %d%s%s%s", answer->status,
                        *said ? ": " : "", said, stack__text_has_suffix(said, ".") ? "" : ".");
    }
    failure->transient = status == STACK__NET_SERVER;
    failure->retry_after_ms = answer->retry_after_ms;
}

/* Without a length, a broken connection can look like the end of the body. */
static bool is_cut_off(const stack__net_request *request, const stack__net_answer *answer)
{
    stack__json body;
    stack__json_error problem;
    return request->limit > 0 && answer->body.length > 0 && !answer->has_length &&
           !stack__json_parse(&body, answer->body.data, answer->body.length, &problem) &&
           problem.cut_off;
}

static bool check_answer(stack__net_call *call, const stack__net_request *request,
                         const stack__net_answer *answer)
{
    if (answer->status / 100 != 2 || is_html(answer)) {
        stack__net_reject(call, answer);
        return false;
    }
    if (!is_cut_off(request, answer))
        return true;
    stack__net_fail(&call->failure, STACK__NET_NETWORK, NULL,
                    "failed: the answer was cut off. Check the network and any proxy.");
    call->failure.transient = true;
    return false;
}

static bool is_redirect(const stack__net_answer *answer)
{
    int status = answer->status;
    return answer->location && ((status >= 301 && status <= 303) || status == 307 || status == 308);
}

/* A request carries secrets in its path, its headers or its body, so none leaves its origin. */
static bool follow(stack__net_call *call, stack__net_request *request,
                   const stack__net_answer *answer, int redirects)
{
    const stack__net_words *words = call->client->words;
    stack__net_failure *failure = &call->failure;
    stack__url target;
    int problem = stack__url_parse(&target, call->arena, answer->location);
    if (problem == ENOMEM)
        return stack__net_stop(failure, STACK__NET_NO_MEMORY);
    if (problem || !stack__url_same_origin(&target, &request->url)) {
        char origin[STACK__EXCERPT_SIZE] = "not an HTTP URL";
        if (!problem)
            call->excerpt(call->context, origin, target.origin, strlen(target.origin));
        return stack__net_fail(failure, STACK__NET_REFUSED, NULL,
                               "answered %d, a redirect to another origin (%s), where credentials "
                               "are not sent. If that is %s, set %s to it.",
                               answer->status, origin, words->server, words->url);
    }
    bool becomes_get = answer->status < 307 && strcmp(request->method, "GET") != 0 &&
                       strcmp(request->method, "HEAD") != 0;
    if (becomes_get && !(answer->status == 303 && request->follows_see_other))
        return stack__net_fail(failure, STACK__NET_REFUSED, NULL,
                               "answered %d, a redirect that would turn the %s into a GET. Use the "
                               "final URL, or have the server answer 307 or 308.",
                               answer->status, request->method);
    if (redirects == MAX_REDIRECTS)
        return stack__net_fail(failure, STACK__NET_REFUSED, NULL,
                               "was redirected more than %d times. Check %s and any proxy.",
                               MAX_REDIRECTS, words->url);
    if (becomes_get) {
        request->method = "GET";
        request->body = (stack__text){0};
        request->sending = STACK__NET_MAY_RESEND;
    }
    request->url.path = target.path;
    request->url.query = target.query;
    return true;
}

static bool check_clear_text(stack__net_call *call, const stack__net_request *request)
{
    const stack__url *url = &request->url, *proxy = &request->proxy;
    if (request->is_anonymous || call->client->allows_http || stack__url_is_https(url))
        return true;
    bool proxy_is_safe =
        !proxy->host || stack__url_is_https(proxy) || stack__url_is_loopback(proxy);
    if (stack__url_is_loopback(url) && proxy_is_safe)
        return true;
    stack__net_fail(&call->failure, STACK__NET_REFUSED, "allow_http",
                    "was not sent, because its credential would cross the network in clear%s. Use "
                    "an https:// URL.",
                    stack__url_is_loopback(url) ? ", on its way to the proxy" : "");
    const char *setting = call->client->words->allow_http;
    if (setting)
        stack__net_append(&call->failure, " If you trust that network, set %s.", setting);
    return false;
}

static bool check_size(stack__net_call *call, const stack__net_request *request)
{
    const stack__url *url = &request->url, *proxy = &request->proxy;
    const char *parts[] = {url->origin,   url->path,   url->query,      url->user,
                           url->password, proxy->user, proxy->password, request->user_agent};
    size_t size = 0;
    for (size_t i = 0; i < STACK__COUNT(parts); i++)
        size += parts[i] ? strlen(parts[i]) : 0;
    return stack__headers_fit(request->headers, size) ||
           stack__net_fail(&call->failure, STACK__NET_LIMIT, "header",
                           "was not sent, because its URL and headers take more than the limit of "
                           "%d KiB. Shorten the values that go in them.",
                           STACK__MAX_HEAD_KIB);
}

bool stack__net_send(stack__net_answer *answer, stack__net_call *call, stack__net_request *request)
{
    stack__net_answer_clear(answer);
    if (!check_clear_text(call, request))
        return false;
    int64_t started = stack__clock_now_ms();
    for (int redirects = 0;; redirects++) {
        if (!check_size(call, request))
            return false;
        if (!stack__transfer_run(answer, call, request, started + request->timeout_ms))
            return false;
        call->answered(call->context, answer->status, (int)(stack__clock_now_ms() - started));
        if (stack__transfer_expects(request, answer->status))
            return true;
        if (!is_redirect(answer))
            return check_answer(call, request, answer);
        if (!follow(call, request, answer, redirects))
            return false;
    }
}
