#include "util/net/url.h"

#include "util/base/buffer.h"
#include "util/base/text.h"
#include "util/base/wipe.h"
#include "util/os/socket.h"

#include <curl/curl.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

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

/* Moves what libcurl allocated into the arena. */
static char *keep(stack__arena *arena, char *text)
{
    char *copy = stack__arena_copy(arena, text, strlen(text));
    stack__wipe(text, strlen(text));
    curl_free(text);
    return copy;
}

/* NULL if the URL has no such part. */
static char *get_part(CURLU *parsed, stack__arena *arena, CURLUPart part, unsigned flags)
{
    char *text = NULL;
    if (curl_url_get(parsed, part, &text, flags) == CURLUE_OUT_OF_MEMORY)
        arena->failed = true;
    return text ? keep(arena, text) : NULL;
}

static int take_apart(stack__url *url, stack__arena *arena, CURLU *parsed)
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
        return ENOMEM;
    if (!url->scheme || !host || !url->path)
        return EINVAL;
    for (; *host; host++)
        *host = stack__ascii_lower(*host);
    url->port = port ? (int)strtol(port, NULL, 10) : usual_port(url->scheme);
    url->origin = make_origin(arena, url);
    return url->origin ? 0 : ENOMEM;
}

/* The parts of "scheme://user:password@host:port/rest". As in Go, the last @ ends the password. */
typedef struct authority {
    const char *start, *host, *end;
} authority;

static authority find_authority(const char *text)
{
    authority found = {.start = strstr(text, "://") + strlen("://")};
    found.host = found.end = found.start + strcspn(found.start, "/?#");
    while (found.host > found.start && found.host[-1] != '@')
        found.host--;
    return found;
}

const char *stack__url_without_user(stack__arena *arena, const char *text)
{
    authority found = find_authority(text);
    return stack__arena_format(arena, "%.*s%s", (int)(found.start - text), text, found.host);
}

/* libcurl ends the password at the first @. */
static const char *escape_inner_at_signs(stack__arena *arena, const char *text)
{
    const char *host = find_authority(text).host;
    stack__buffer escaped = {0};
    for (; text + 1 < host; text++)
        stack__buffer_append(&escaped, *text == '@' ? "%40" : text, *text == '@' ? 3 : 1);
    const char *copy = stack__buffer_string(&escaped, text)
                           ? stack__arena_copy(arena, escaped.data, escaped.length)
                           : NULL;
    stack__buffer_free(&escaped);
    return copy;
}

static int parse(stack__url *url, stack__arena *arena, const char *text)
{
    text = escape_inner_at_signs(arena, text);
    CURLU *parsed = text ? curl_url() : NULL;
    if (!parsed)
        return ENOMEM;
    CURLUcode code = curl_url_set(parsed, CURLUPART_URL, text, CURLU_NON_SUPPORT_SCHEME);
    int problem = code == CURLUE_OUT_OF_MEMORY ? ENOMEM : EINVAL;
    if (code == CURLUE_OK)
        problem = take_apart(url, arena, parsed);
    curl_url_cleanup(parsed);
    return problem;
}

/* Stricter than libcurl, which takes http:/host and http:///host too. */
static bool starts_with_scheme(const char *text, const char *start)
{
    return stack__text_has_prefix_nocase(text, start) && text[strlen(start)] != '/';
}

int stack__url_parse(stack__url *url, stack__arena *arena, const char *text)
{
    if (!starts_with_scheme(text, "https://") && !starts_with_scheme(text, "http://"))
        return EINVAL;
    return parse(url, arena, text);
}

int stack__url_parse_base(stack__url *url, stack__arena *arena, const char *text)
{
    int problem = stack__url_parse(url, arena, text);
    if (problem || strpbrk(text, "?#"))
        return problem ? problem : EINVAL;
    size_t length = strlen(url->path);
    while (length > 0 && url->path[length - 1] == '/')
        length--;
    url->path = stack__arena_copy(arena, url->path, length);
    return url->path ? 0 : ENOMEM;
}

int stack__url_resolve(stack__url *url, stack__arena *arena, const stack__url *from,
                       const char *link)
{
    /* These lead nowhere else, but libcurl 7 takes them for the folder, which is another object. */
    if (link[0] == '\0' || link[0] == '#')
        return EINVAL;
    const char *start = stack__arena_format(arena, "%s%s%s", from->origin, from->path, from->query);
    CURLU *parsed = start ? curl_url() : NULL;
    if (!parsed)
        return ENOMEM;
    CURLUcode code = curl_url_set(parsed, CURLUPART_URL, start, 0);
    if (code == CURLUE_OK)
        code = curl_url_set(parsed, CURLUPART_URL, link, 0);
    const char *whole = code == CURLUE_OK ? get_part(parsed, arena, CURLUPART_URL, 0) : NULL;
    curl_url_cleanup(parsed);
    if (code == CURLUE_OUT_OF_MEMORY || arena->failed)
        return ENOMEM;
    return whole ? stack__url_parse(url, arena, whole) : EINVAL;
}

int stack__url_parse_proxy(stack__url *url, stack__arena *arena, const char *text)
{
    if (!strstr(text, "://") && !(text = stack__arena_format(arena, "http://%s", text)))
        return ENOMEM;
    authority found = find_authority(text);
    /* A password holds a /, ? or #, and part of it would be looked up and quoted as the host. */
    if (strchr(found.end, '@'))
        return EINVAL;
    /* To Go, a port alone is one on this machine. */
    if (found.host[0] == ':' && found.host + 1 < found.end &&
        !(text = stack__arena_format(arena, "%.*slocalhost%s", (int)(found.host - text), text,
                                     found.host)))
        return ENOMEM;
    if (starts_with_scheme(text, "socks5://") || starts_with_scheme(text, "socks5h://"))
        return parse(url, arena, text);
    return stack__url_parse(url, arena, text);
}

bool stack__url_set_host(stack__url *url, stack__arena *arena, const char *host)
{
    url->host = host;
    url->origin = make_origin(arena, url);
    return url->origin != NULL;
}

bool stack__url_is_https(const stack__url *url)
{
    return !strcmp(url->scheme, "https");
}

bool stack__url_is_loopback(const stack__url *url)
{
    /* libcurl answers these names itself, so no resolver can point them elsewhere. */
    if (!strcmp(url->host, "localhost") || stack__text_has_suffix(url->host, ".localhost"))
        return true;
    unsigned char address[16];
    return stack__address_parse(address, url->host, strlen(url->host)) &&
           stack__address_is_loopback(address);
}

bool stack__url_same_origin(const stack__url *a, const stack__url *b)
{
    return !strcmp(a->origin, b->origin);
}

const char *stack__url_escape(stack__arena *arena, const char *text)
{
    char *escaped = curl_easy_escape(NULL, text, 0);
    arena->failed |= !escaped;
    return escaped ? keep(arena, escaped) : NULL;
}

stack__text stack__url_unescape(stack__arena *arena, const char *text, size_t length)
{
    /* libcurl takes a length of 0 to mean the whole string. */
    if (length == 0)
        return stack__text_from("");
    int size = 0;
    char *plain = length <= INT_MAX ? curl_easy_unescape(NULL, text, (int)length, &size) : NULL;
    const char *copy = plain ? stack__arena_copy(arena, plain, (size_t)size) : NULL;
    curl_free(plain);
    arena->failed |= !copy;
    return copy ? (stack__text){copy, (size_t)size} : stack__text_from("");
}
