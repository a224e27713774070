/* URLs, taken apart by libcurl. Requests are rebuilt from these parts, so the host that a rule
 * was checked against is the host that gets called. */
#ifndef STACK_NET_URL_H
#define STACK_NET_URL_H

#include "base/arena.h"

#include <stack/stack.h>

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

/* Each returns STACK_OK, STACK_ERROR_INVALID or STACK_ERROR_NO_MEMORY. The first takes only http
 * and https. The second takes SOCKS too, and no scheme as http. */
stack_status stack__url_parse(stack__url *url, stack__arena *arena, const char *text);
stack_status stack__url_parse_proxy(stack__url *url, stack__arena *arena, const char *text);

/* A URL that parsed, as written but for its user name and password; NULL when memory runs out. */
const char *stack__url_without_user(stack__arena *arena, const char *text);

/* Turns host runner.X into stack.X. False for other hosts, and when memory runs out. */
bool stack__url_twin(stack__url *twin, stack__arena *arena, const stack__url *url);

bool stack__url_is_https(const stack__url *url);
bool stack__url_is_loopback(const stack__url *url);
bool stack__url_same_origin(const stack__url *a, const stack__url *b);

/* Escapes all but unreserved characters; NULL when memory runs out. */
const char *stack__url_escape(stack__arena *arena, const char *text);

#endif
