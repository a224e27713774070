#include "stack/net/proxy.h"

#include "os/socket.h"

#include <stdlib.h>
#include <string.h>

/* The number that runs from `text` to `end`, or -1. */
static long read_number(const char *text, const char *end)
{
    char *stop;
    long number = strtol(text, &stop, 10);
    return text < end && stop == end ? number : -1;
}

static bool in_network(const stack__url *target, const char *rule, const char *slash,
                       const char *end)
{
    unsigned char network[16], address[16];
    size_t length = (size_t)(slash - rule);
    long bits = read_number(slash + 1, end);
    if (bits < 0 || bits > 128 || !stack__address_parse(network, rule, length) ||
        !stack__address_parse(address, target->host, strlen(target->host)))
        return false;
    if (!memchr(rule, ':', length))
        bits += 96;
    if (bits > 128)
        return false;
    size_t whole = (size_t)bits / 8;
    return !memcmp(network, address, whole) &&
           (bits % 8 == 0 || (network[whole] ^ address[whole]) >> (8 - bits % 8) == 0);
}

/* "example.com" covers itself and its subdomains; ".example.com" and "*.example.com" only those. */
static bool in_domain(const char *host, const char *rule, size_t length)
{
    if (length >= 2 && rule[0] == '*' && rule[1] == '.') {
        rule++;
        length--;
    }
    size_t host_length = strlen(host);
    if (length == 0 || length > host_length)
        return false;
    const char *tail = host + host_length - length;
    return stack__equal_nocase(tail, rule, length) &&
           (rule[0] == '.' || tail == host || tail[-1] == '.');
}

static bool rule_covers(const stack__url *target, const char *rule, size_t length)
{
    if (length == 1 && rule[0] == '*')
        return true;
    const char *end = rule + length, *slash = memchr(rule, '/', length);
    if (slash)
        return in_network(target, rule, slash, end);

    unsigned char wanted[16], address[16];
    const char *port = end;
    while (port > rule && port[-1] != ':')
        port--;
    if (port > rule && !stack__address_parse(wanted, rule, length)) {
        if (read_number(port, end) != target->port)
            return false;
        length = (size_t)(port - 1 - rule);
    }
    if (!stack__address_parse(address, target->host, strlen(target->host)))
        return in_domain(target->host, rule, length);
    return stack__address_parse(wanted, rule, length) && !memcmp(wanted, address, sizeof wanted);
}

static bool is_excepted(const stack__url *target, const char *rules)
{
    while (rules && *rules) {
        size_t span = strcspn(rules, ","), length = span;
        const char *rule = stack__trim(rules, &length);
        if (rule_covers(target, rule, length))
            return true;
        rules += span + (rules[span] == ',');
    }
    return false;
}

static stack_status parse(stack__url *proxy, stack__arena *arena, const char *text,
                          const char *name, stack__fault *fault)
{
    stack_status status = stack__url_parse_proxy(proxy, arena, text);
    if (status == STACK_ERROR_NO_MEMORY)
        return stack__fail_memory(fault);
    if (status != STACK_OK)
        return stack__fail(fault, status, "proxy_url",
                           "%s is not a proxy's URL. Write it as http://host:port; https and "
                           "socks5 work too, and user:password@ may come before the host. In a "
                           "password, write / as %%2F, ? as %%3F and # as %%23.",
                           name);
    return STACK_OK;
}

stack_status stack__proxy_choose(stack__url *proxy, stack__arena *arena,
                                 const stack__proxies *proxies, const stack__url *target,
                                 stack__fault *fault)
{
    *proxy = (stack__url){0};
    if (proxies->always)
        return parse(proxy, arena, proxies->always, "proxy_url", fault);
    bool secure = stack__url_is_https(target);
    const char *text = secure ? proxies->https : proxies->http;
    if (!text || stack__url_is_loopback(target) || is_excepted(target, proxies->exceptions))
        return STACK_OK;
    return parse(proxy, arena, text, secure ? "HTTPS_PROXY" : "HTTP_PROXY", fault);
}

stack_status stack__proxy_check(const stack__proxies *proxies, stack__fault *fault)
{
    if (!proxies->always)
        return STACK_OK;
    stack__url proxy;
    stack__arena arena = {0};
    stack_status status = parse(&proxy, &arena, proxies->always, "proxy_url", fault);
    stack__arena_free(&arena);
    return status;
}
