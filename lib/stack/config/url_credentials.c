/* The credentials in URLs that stand in other text, alone or in a list. Each byte is read a fixed
 * number of times, and belongs to at most one credential of each kind. */
#include "stack/config/redact.h"

#include <string.h>

#define SPACES_AND_QUOTES " \t\r\n\"'<>"

enum {
    SHORTEST_TOKEN = 16, /* Anything shorter before a lone "@" is a user's name. */
    LONGEST_SCHEME = 32
};

static bool is_among(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool starts_with(const char *at, const char *end, const char *prefix)
{
    return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

static const char *find_any(const char *at, const char *end, const char *set)
{
    while (at < end && !is_among(*at, set))
        at++;
    return at;
}

/* The place after the next "://", or NULL. Colons are common in policies, so it seeks the slash. */
static const char *after_scheme(const char *start, const char *end)
{
    for (const char *at = start; (at = memchr(at, '/', (size_t)(end - at))); at++)
        if (at > start && starts_with(at - 1, end, "://"))
            return at + strlen("//");
    return NULL;
}

/* A token may hold a comma, so one ends a URL only if another URL follows. */
static bool separates_urls(const char *at, const char *end)
{
    if (!is_among(*at, ",;|"))
        return false;
    const char *scheme = ++at;
    while (at < end && at - scheme < LONGEST_SCHEME &&
           is_among(*at, STACK__LETTERS STACK__DIGITS "+-.:") && !starts_with(at, end, "://"))
        at++;
    return at > scheme && starts_with(at, end, "://");
}

static const char *end_of_url(const char *at, const char *end)
{
    while (at < end && *at && !is_among(*at, SPACES_AND_QUOTES) && !separates_urls(at, end))
        at++;
    return at;
}

static void add_span(stack__redactor *self, const char *start, const char *end)
{
    stack__redactor_add(self, (stack__text){start, (size_t)(end - start)}, NULL);
}

/* With what stands around it, even a short credential is long enough to be looked for. */
static void add_with_context(stack__redactor *self, const char *start, const char *end,
                             const char *placeholder)
{
    if (placeholder)
        stack__redactor_add(self, (stack__text){start, (size_t)(end - start)}, placeholder);
}

/* `host` follows "://". */
static void add_login(stack__redactor *self, const char *host, const char *end)
{
    const char *sign = find_any(host, end, "@/?#"), *colon = find_any(host, sign, ":");
    if (sign == end || *sign != '@')
        return;
    if (colon < sign) {
        add_span(self, colon + 1, sign);
        add_with_context(
            self, host - strlen("://"), sign + 1,
            stack__arena_format(&self->arena, "://%s:%s@", self->placeholder, self->placeholder));
    } else if (sign - host >= SHORTEST_TOKEN) {
        add_span(self, host, sign);
    }
}

static void add_phone_home_ids(stack__redactor *self, const char *at, const char *end)
{
    static const char route[] = "/phone-home/";
    while ((at = stack__text_find(at, (size_t)(end - at), route, strlen(route)))) {
        at += strlen(route);
        add_span(self, at, find_any(at, end, "/?#"));
    }
}

static bool names_credential(const char *name, const char *end)
{
    static const char *const words[] = {"auth",   "credential", "key",  "pass",
                                        "secret", "sig",        "token"};
    for (; name < end; name++)
        for (size_t i = 0; i < STACK__COUNT(words); i++)
            if ((size_t)(end - name) >= strlen(words[i]) &&
                stack__text_equal_nocase(name, words[i], strlen(words[i])))
                return true;
    return false;
}

/* A backslash parts parameters too, since JSON may have "\u0026" for "&". */
static void add_parameters(stack__redactor *self, const char *url, const char *end)
{
    for (const char *at = find_any(url, end, "?"); at < end; at = find_any(at, end, "?&\\")) {
        const char *start = at;
        at = find_any(start + 1, end, "=?&\\");
        if (at == end || *at != '=' || !names_credential(start + 1, at))
            continue;
        const char *value = at + 1;
        at = find_any(value, end, "&#\\");
        add_span(self, value, at);
        if (at > value && at - value < STACK__SHORTEST_COPY)
            add_with_context(self, start, at,
                             stack__arena_format(&self->arena, "%.*s%s", (int)(value - start),
                                                 start, self->placeholder));
    }
}

void stack__redactor_add_from_urls(stack__redactor *self, stack__text text)
{
    const char *end = text.data + text.length;
    for (const char *url = text.data; (url = after_scheme(url, end));) {
        const char *url_end = end_of_url(url, end);
        /* A parameter may be a URL itself. */
        for (const char *host = url; host; host = after_scheme(host, url_end))
            add_login(self, host, url_end);
        add_phone_home_ids(self, url, url_end);
        add_parameters(self, url, url_end);
        url = url_end;
    }
}
