/* URLs, taken apart by libcurl. Requests are rebuilt from these parts, so the host that a rule
 * was checked against is the host that gets called. */
#ifndef STACK_UTIL_NET_URL_H
#define STACK_UTIL_NET_URL_H

#include "util/base/arena.h"

/* The text lives in an arena. */
typedef struct stack__url {
    const char *scheme;
    const char *host; /* Lower case; an IPv6 address keeps its brackets. */
    int port;
    const char *origin;          /* scheme://host, and :port unless it is the scheme's own. */
    const char *path;            /* Still escaped. */
    const char *query;           /* With its "?", or "". */
    const char *user, *password; /* Unescaped, or NULL. */
} stack__url;

/* Each returns 0, EINVAL or ENOMEM. The first takes only http
 * and https. The second takes SOCKS too, and no scheme as http. */
int stack__url_parse(stack__url *url, stack__arena *arena, const char *text);
int stack__url_parse_proxy(stack__url *url, stack__arena *arena, const char *text);
/* As the first, for a URL that paths are added to: it has no query, and loses any final slash. */
int stack__url_parse_base(stack__url *url, stack__arena *arena, const char *text);
/* As the first, for a link that may be relative to `from`. */
int stack__url_resolve(stack__url *url, stack__arena *arena, const stack__url *from,
                       const char *link);

/* A URL that parsed, as written but for its user name and password; NULL when memory runs out. */
const char *stack__url_without_user(stack__arena *arena, const char *text);

/* Borrows `host`. False when memory runs out. */
bool stack__url_set_host(stack__url *url, stack__arena *arena, const char *host);

bool stack__url_is_https(const stack__url *url);
bool stack__url_is_loopback(const stack__url *url);
bool stack__url_same_origin(const stack__url *a, const stack__url *b);

/* Escapes all but unreserved characters; NULL when memory runs out. */
const char *stack__url_escape(stack__arena *arena, const char *text);
/* A "%" that starts no escape stays. The result ends in a NUL, and is empty when memory runs out.
 */
stack__text stack__url_unescape(stack__arena *arena, const char *text, size_t length);

#endif
