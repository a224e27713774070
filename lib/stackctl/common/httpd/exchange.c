#include "stackctl/common/httpd/exchange.h"

#include <microhttpd.h>
#include <string.h>

/* The path is split before it is decoded, so a segment may hold a slash. */
static bool split_path(http_exchange *exchange)
{
    for (const char *at = exchange->path; *at == '/';) {
        size_t length = strcspn(++at, "/");
        char *segment = stack__arena_copy(&exchange->job.arena, at, length);
        at += length;
        if (!segment || length == 0)
            return false;
        length = MHD_http_unescape(segment);
        if (length != strlen(segment) || !strings_add(&exchange->job, &exchange->segments, segment))
            return false;
    }
    return true;
}

void exchange_begin(http_exchange *exchange)
{
    static const char scheme[] = "Bearer ";
    const char *authorization = exchange_header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);
    if (authorization && stack__text_has_prefix_nocase(authorization, scheme))
        exchange->bearer = job_trim(&exchange->job, authorization + strlen(scheme));
    if (!split_path(exchange))
        exchange->segments.count = 0;
}

const char *exchange_header(const http_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const char *exchange_query(const http_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, name);
}

bool exchange_matches(http_exchange *exchange, const char *pattern)
{
    const char *at = pattern;
    for (size_t i = 0; i < exchange->segments.count; i++) {
        const char *segment = exchange->segments.items[i];
        if (*at++ != '/')
            return false;
        size_t length = strcspn(at, "/");
        if (*at != '{' && stack__text_compare(at, length, segment, strlen(segment)) != 0)
            return false;
        at += length;
    }
    if (!*at)
        exchange->pattern = pattern;
    return !*at;
}

const char *exchange_argument(const http_exchange *exchange, const char *placeholder)
{
    const char *place = strstr(exchange->pattern, placeholder);
    size_t slashes = 0;
    for (const char *at = exchange->pattern; place && at < place; at++)
        slashes += *at == '/';
    return slashes ? exchange->segments.items[slashes - 1] : NULL;
}

void exchange_answer(http_exchange *exchange, unsigned status, const char *json)
{
    exchange->status = status;
    exchange->content_type = "application/json";
    exchange->answer = stack__text_from(json);
}

bool secrets_equal(const char *secret, const char *offered)
{
    size_t length = strlen(secret), offered_length = strlen(offered);
    volatile unsigned difference = length == 0 || length != offered_length;
    for (size_t i = 0; length && i < offered_length; i++)
        difference |= (unsigned char)(secret[i % length] ^ offered[i]);
    return difference == 0;
}
