/* Which proxy a request goes through. The rules are Go's, which Terraform's users know; libcurl's
 * own differ on loopback, on HTTP_PROXY and on ALL_PROXY. */
#ifndef STACK_NET_PROXY_H
#define STACK_NET_PROXY_H

#include "stack/fault.h"
#include "stack/net/url.h"

typedef struct stack__proxies {
    char *always; /* proxy_url */
    char *https, *http, *exceptions;
} stack__proxies;

/* Leaves `proxy->host` NULL for a direct connection. */
stack_status stack__proxy_choose(stack__url *proxy, stack__arena *arena,
                                 const stack__proxies *proxies, const stack__url *target,
                                 stack__fault *fault);

/* Reports a proxy_url that cannot be used. */
stack_status stack__proxy_check(const stack__proxies *proxies, stack__fault *fault);

#endif
