#include "stackctl/common/httpd/exchange.h"

#include <microhttpd.h>
#include <string.h>

/* The path is split before it is decoded, so a segment may hold a slash. */
static bool split_path(stack__exchange *exchange)
{
    for (const char *at = exchange->path; *at == '/';) {
        size_t length = strcspn(++at, "/");
        char *segment = stack__arena_copy(&exchange->job.arena, at, length);
        at += length;
        if (!segment || length == 0)
            return false;
        length = MHD_http_unescape(segment);
        if (length != strlen(segment) ||
            !stack__strings_add(&exchange->job, &exchange->segments, segment))
            return false;
    }
    return true;
}

void stack__exchange_begin(stack__exchange *exchange)
{
    static const char scheme[] = "Bearer ";
    const char *authorization = stack__exchange_header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);
    if (authorization && stack__has_prefix_nocase(authorization, scheme))
        exchange->bearer = stack__job_trim(&exchange->job, authorization + strlen(scheme));
    if (!split_path(exchange))
        exchange->segments.count = 0;
}

const char *stack__exchange_header(const stack__exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const char *stack__exchange_query(const stack__exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, name);
}

bool stack__exchange_matches(stack__exchange *exchange, const char *pattern)
{
    const char *at = pattern;
    for (size_t i = 0; i < exchange->segments.count; i++) {
        const char *segment = exchange->segments.items[i];
        if (*at++ != '/')
            return false;
        size_t length = strcspn(at, "/");
        if (*at != '{' && stack__compare_text(at, length, segment, strlen(segment)) != 0)
            return false;
        at += length;
    }
    if (!*at)
        exchange->pattern = pattern;
    return !*at;
}

const char *stack__exchange_argument(const stack__exchange *exchange, const char *placeholder)
{
    const char *place = strstr(exchange->pattern, placeholder);
    size_t slashes = 0;
    for (const char *at = exchange->pattern; place && at < place; at++)
        slashes += *at == '/';
    return slashes ? exchange->segments.items[slashes - 1] : NULL;
}

void stack__exchange_answer(stack__exchange *exchange, unsigned status, const char *json)
{
    exchange->status = status;
    exchange->content_type = "application/json";
    exchange->answer = stack__text_from(json);
}

bool stack__secrets_equal(const char *secret, const char *offered)
{
    size_t length = strlen(secret), offered_length = strlen(offered);
    volatile unsigned difference = length == 0 || length != offered_length;
    for (size_t i = 0; length && i < offered_length; i++)
        difference |= (unsigned char)(secret[i % length] ^ offered[i]);
    return difference == 0;
}
