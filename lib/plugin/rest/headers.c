/* The headers of a request, which come from its handler, the settings and the declaration. */
#include "plugin/rest/exchange.h"

const char *stack__rest_header_flaw(stack__text name, stack__text value)
{
    if (!stack__header_is_name(name))
        return "whose name is not letters, digits and dashes, such as X-Request-ID";
    if (stack__header_is_reserved(name))
        return "that only the connection may set, such as Host, Content-Length or "
               "Proxy-Authorization";
    return stack__header_is_value(value) ? NULL : "whose value is not one line of printable ASCII";
}

const char *stack__rest_line_flaw(const char *line)
{
    stack__text name, value;
    stack__header_split(stack__text_from(line), &name, &value);
    return strchr(line, ':') ? stack__rest_header_flaw(name, value) : "with no colon";
}

bool stack__rest_has_header(const struct curl_slist *list, stack__text name)
{
    for (; list; list = list->next)
        if (stack__text_equal_nocase(list->data, name.data, name.length) &&
            list->data[name.length] == ':')
            return true;
    return false;
}

void stack__rest_offer_header(stack__arena *arena, struct curl_slist **list, stack__text name,
                              stack__text value)
{
    if (stack__rest_has_header(*list, name))
        return;
    const char *name_text = stack__arena_copy(arena, name.data, name.length);
    const char *value_text = stack__arena_copy(arena, value.data, value.length);
    if (name_text && value_text)
        stack__header_add(arena, list, name_text, value_text);
}

void stack__rest_offer_line(stack__arena *arena, struct curl_slist **list, const char *line)
{
    stack__text name, value;
    stack__header_split(stack__text_from(line), &name, &value);
    stack__rest_offer_header(arena, list, name, value);
}
