#include "util/net/header.h"

#include <string.h>

/* RFC 9110, section 5.6.2. */
#define NAME_CHARACTERS STACK__LETTERS STACK__DIGITS "!#$%&'*+-.^_`|~"

bool stack__header_is_name(stack__text name)
{
    for (size_t i = 0; i < name.length; i++)
        if (!name.data[i] || !strchr(NAME_CHARACTERS, name.data[i]))
            return false;
    return name.length > 0 && name.length <= STACK__MAX_HEADER_NAME;
}

bool stack__header_is_value(stack__text value)
{
    for (size_t i = 0; i < value.length; i++)
        if (value.data[i] != '\t' && (value.data[i] < ' ' || value.data[i] > '~'))
            return false;
    return true;
}

bool stack__header_is(stack__text name, const char *wanted)
{
    return name.length == strlen(wanted) &&
           stack__text_equal_nocase(name.data, wanted, name.length);
}

bool stack__header_is_reserved(stack__text name)
{
    static const char *const names[] = {
        "Accept-Encoding", "Connection", "Content-Length", "Expect",  "Host",
        "Keep-Alive",      "TE",         "Trailer",        "Upgrade", "Transfer-Encoding"};
    for (size_t i = 0; i < STACK__COUNT(names); i++)
        if (stack__header_is(name, names[i]))
            return true;
    return name.length >= strlen("Proxy-") && stack__text_has_prefix_nocase(name.data, "Proxy-");
}

void stack__header_add(stack__arena *arena, struct curl_slist **list, const char *name,
                       const char *value)
{
    struct curl_slist *header = stack__arena_alloc(arena, sizeof *header);
    char *line = header ? stack__arena_format(arena, "%s: %s", name, value) : NULL;
    if (!line)
        return;
    *header = (struct curl_slist){line, *list};
    *list = header;
}

bool stack__headers_fit(const struct curl_slist *list, size_t other)
{
    size_t size = other;
    for (; list; list = list->next)
        size += strlen(list->data) + strlen("\r\n");
    return size <= (size_t)STACK__MAX_HEAD_KIB * 1024;
}

void stack__header_split(stack__text line, stack__text *name, stack__text *value)
{
    const char *colon = memchr(line.data, ':', line.length);
    *name = (stack__text){line.data, colon ? (size_t)(colon - line.data) : 0};
    value->length = colon ? line.length - name->length - 1 : 0;
    value->data = stack__text_trim(colon ? colon + 1 : line.data, &value->length);
}

bool stack__header_next(stack__text *lines, stack__text *name, stack__text *value)
{
    if (lines->length == 0)
        return false;
    const char *next = memchr(lines->data + 1, '\n', lines->length - 1);
    size_t length = next ? (size_t)(next - lines->data) : lines->length;
    stack__header_split((stack__text){lines->data + 1, length - 1}, name, value);
    *lines = (stack__text){lines->data + length, lines->length - length};
    return true;
}
