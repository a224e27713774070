#include "util/net/proxy.h"

#include "util/base/text.h"
#include "util/os/socket.h"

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
    return stack__text_equal_nocase(tail, rule, length) &&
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
        const char *rule = stack__text_trim(rules, &length);
        if (rule_covers(target, rule, length))
            return true;
        rules += span + (rules[span] == ',');
    }
    return false;
}

stack__proxy_choice stack__proxy_choose(const stack__proxies *proxies, const stack__url *target)
{
    if (proxies->always)
        return (stack__proxy_choice){proxies->always, "proxy_url"};
    if (stack__url_is_loopback(target) || is_excepted(target, proxies->exceptions))
        return (stack__proxy_choice){0};
    if (stack__url_is_https(target))
        return (stack__proxy_choice){proxies->https, "HTTPS_PROXY"};
    return (stack__proxy_choice){proxies->http, "HTTP_PROXY"};
}
