/* Which proxy a request goes through. The rules are Go's, which Terraform's users know; libcurl's
 * own differ on loopback, on HTTP_PROXY and on ALL_PROXY. */
#ifndef STACK_UTIL_NET_PROXY_H
#define STACK_UTIL_NET_PROXY_H

#include "util/net/url.h"

typedef struct stack__proxies {
    char *always; /* proxy_url */
    char *https, *http, *exceptions;
} stack__proxies;

typedef struct stack__proxy_choice {
    const char *url;     /* As it was written; NULL for a direct connection. */
    const char *setting; /* Where it came from. */
} stack__proxy_choice;

stack__proxy_choice stack__proxy_choose(const stack__proxies *proxies, const stack__url *target);

#endif
