#include "stack/net/url.h"

#include "base/wipe.h"
#include "stack/setting.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

static const unsigned char ipv4_prefix[12] = {[10] = 0xFF, [11] = 0xFF};

static int usual_port(const char *scheme)
{
    if (!strcmp(scheme, "https"))
        return 443;
    return !strcmp(scheme, "http") ? 80 : 1080;
}

static const char *make_origin(stack__arena *arena, const stack__url *url)
{
    if (url->port == usual_port(url->scheme))
        return stack__arena_format(arena, "%s://%s", url->scheme, url->host);
    return stack__arena_format(arena, "%s://%s:%d", url->scheme, url->host, url->port);
}

/* NULL if the URL has no such part. */
static char *get_part(CURLU *parsed, stack__arena *arena, CURLUPart part, unsigned flags)
{
    char *text = NULL;
    if (curl_url_get(parsed, part, &text, flags) == CURLUE_OUT_OF_MEMORY)
        arena->failed = true;
    if (!text)
        return NULL;
    char *copy = stack__arena_copy(arena, text, strlen(text));
    stack__wipe(text, strlen(text));
    curl_free(text);
    return copy;
}

static stack_status take_apart(stack__url *url, stack__arena *arena, CURLU *parsed)
{
    char *host = get_part(parsed, arena, CURLUPART_HOST, 0);
    const char *port = get_part(parsed, arena, CURLUPART_PORT, 0);
    const char *query = get_part(parsed, arena, CURLUPART_QUERY, 0);
    *url = (stack__url){
        .scheme = get_part(parsed, arena, CURLUPART_SCHEME, 0),
        .host = host,
        .path = get_part(parsed, arena, CURLUPART_PATH, 0),
        .query = query && *query ? stack__arena_format(arena, "?%s", query) : "",
        .user = get_part(parsed, arena, CURLUPART_USER, CURLU_URLDECODE),
        .password = get_part(parsed, arena, CURLUPART_PASSWORD, CURLU_URLDECODE),
    };
    if (arena->failed)
        return STACK_ERROR_NO_MEMORY;
    if (!url->scheme || !host || !url->path)
        return STACK_ERROR_INVALID;
    for (; *host; host++)
        *host = stack__lower(*host);
    url->port = port ? (int)strtol(port, NULL, 10) : usual_port(url->scheme);
    url->origin = make_origin(arena, url);
    return url->origin ? STACK_OK : STACK_ERROR_NO_MEMORY;
}

static stack_status parse(stack__url *url, stack__arena *arena, const char *text)
{
    CURLU *parsed = curl_url();
    if (!parsed)
        return STACK_ERROR_NO_MEMORY;
    CURLUcode code = curl_url_set(parsed, CURLUPART_URL, text, CURLU_NON_SUPPORT_SCHEME);
    stack_status status = code == CURLUE_OK              ? take_apart(url, arena, parsed)
                          : code == CURLUE_OUT_OF_MEMORY ? STACK_ERROR_NO_MEMORY
                                                         : STACK_ERROR_INVALID;
    curl_url_cleanup(parsed);
    return status;
}

/* Stricter than libcurl, which takes http:/host and http:///host too. */
static bool starts_with_scheme(const char *text, const char *start)
{
    return stack__equal_nocase(text, start, strlen(start)) && text[strlen(start)] != '/';
}

stack_status stack__url_parse(stack__url *url, stack__arena *arena, const char *text)
{
    if (!starts_with_scheme(text, "https://") && !starts_with_scheme(text, "http://"))
        return STACK_ERROR_INVALID;
    return parse(url, arena, text);
}

stack_status stack__url_parse_proxy(stack__url *url, stack__arena *arena, const char *text)
{
    if (starts_with_scheme(text, "socks5://") || starts_with_scheme(text, "socks5h://"))
        return parse(url, arena, text);
    if (!strstr(text, "://"))
        text = stack__arena_format(arena, "http://%s", text);
    return text ? stack__url_parse(url, arena, text) : STACK_ERROR_NO_MEMORY;
}

bool stack__url_twin(stack__url *twin, stack__arena *arena, const stack__url *url)
{
    static const char label[] = "runner.";
    if (strncmp(url->host, label, strlen(label)) != 0 || url->host[strlen(label)] == '\0')
        return false;
    *twin = *url;
    twin->host = stack__arena_format(arena, "stack.%s", url->host + strlen(label));
    twin->origin = twin->host ? make_origin(arena, twin) : NULL;
    return twin->origin != NULL;
}

bool stack__url_is_https(const stack__url *url)
{
    return !strcmp(url->scheme, "https");
}

bool stack__url_is_loopback(const stack__url *url)
{
    /* libcurl answers these names itself, so no resolver can point them elsewhere. */
    if (!strcmp(url->host, "localhost") || stack__ends_with(url->host, ".localhost"))
        return true;
    static const unsigned char ipv6_loopback[16] = {[15] = 1};
    unsigned char address[16];
    return stack__parse_address(address, url->host, strlen(url->host)) &&
           (!memcmp(address, ipv6_loopback, sizeof address) ||
            (!memcmp(address, ipv4_prefix, sizeof ipv4_prefix) && address[12] == 127));
}

bool stack__url_same_origin(const stack__url *a, const stack__url *b)
{
    return !strcmp(a->origin, b->origin);
}

const char *stack__url_escape(stack__arena *arena, const char *text)
{
    static const char hex[] = "0123456789ABCDEF";
    char *escaped = stack__arena_text(arena, 3 * strlen(text));
    for (char *out = escaped; escaped && *text; text++) {
        char letter = stack__lower(*text);
        if ((letter >= 'a' && letter <= 'z') || strchr("0123456789-._~", letter)) {
            *out++ = *text;
        } else {
            *out++ = '%';
            *out++ = hex[(unsigned char)*text >> 4];
            *out++ = hex[*text & 15];
        }
    }
    return escaped;
}

bool stack__parse_address(unsigned char address[16], const char *text, size_t length)
{
    if (length >= 2 && text[0] == '[' && text[length - 1] == ']') {
        text++;
        length -= 2;
    }
    char copy[INET6_ADDRSTRLEN] = "";
    if (length >= sizeof copy)
        return false;
    memcpy(copy, text, length);
    memcpy(address, ipv4_prefix, sizeof ipv4_prefix);
    return inet_pton(AF_INET, copy, address + sizeof ipv4_prefix) == 1 ||
           inet_pton(AF_INET6, copy, address) == 1;
}
