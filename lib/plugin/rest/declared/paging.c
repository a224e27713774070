#include "plugin/rest/declared/paging.h"

#include "plugin/rest/client.h"
#include "plugin/rest/declared/fill.h"
#include "util/net/url.h"

#include <string.h>

#define INCOMPLETE "The list is not complete"

enum {
    MAX_PAGES = 10000
};

static const stack_rest_reply *get(stack_tf_call *call, const char *path)
{
    return stack_rest_send(call, &(const stack_rest_request){.path = path});
}

static const stack_rest_reply *get_with(stack_tf_call *call, const char *path,
                                        const char *parameter, const char *value)
{
    const char *escaped = value ? stack__url_escape(&call->scope.arena, value) : NULL;
    return escaped ? get(call, stack_tf_format(call, "%s%c%s=%s", path,
                                               strchr(path, '?') ? '&' : '?', parameter, escaped))
                   : NULL;
}

/* The length of a link's parameter, in which quotes may hold ";" and ",". */
static size_t parameter_length(const char *text)
{
    size_t length = 0;
    for (bool quoted = false; text[length] && (quoted || !strchr(";,", text[length])); length++) {
        quoted ^= text[length] == '"';
        length += text[length] == '\\' && text[length + 1];
    }
    return length;
}

static bool is_rel_next(stack__arena *arena, const char *parameter, size_t length)
{
    char *words = stack__arena_copy(arena, parameter, length);
    for (size_t i = 0; words && i < length; i++)
        words[i] = (char)(strchr("=\"\t", words[i]) ? ' ' : stack__ascii_lower(words[i]));
    return words && stack__text_has_prefix(words + strspn(words, " "), "rel ") &&
           stack__words_have(words, "next", strlen("next"));
}

/* RFC 8288: <URL>; rel="next", <URL>; rel="last". NULL if none is the next. */
static const char *next_in_header(stack_tf_call *call, const stack_rest_reply *reply)
{
    stack__arena *arena = &call->scope.arena;
    const char *header = stack__rest_joined_header(call, reply, "Link");
    if (!stack__text_is_blank(header) && (!strchr(header, '<') || !strchr(header, '>'))) {
        stack__rest_reject(call, reply, INCOMPLETE,
                           "Its Link header has no <URL>, so the next page cannot be found. Report "
                           "this to the provider's author.");
        return NULL;
    }
    for (const char *at = header; at && (at = strchr(at, '<')) != NULL;) {
        const char *url = at + 1;
        size_t url_length = strcspn(url, ">");
        at = url + url_length;
        for (at += strcspn(at, ";,"); *at == ';';) {
            size_t length = parameter_length(++at);
            if (is_rel_next(arena, at, length))
                return stack__arena_copy(arena, url, url_length);
            at += length;
        }
    }
    return NULL;
}

/* NULL on the last page, or after an error. */
static const char *next_in_body(stack_tf_call *call, const stack__rest_pages *pages,
                                const char *field)
{
    stack__json next = stack__rest_pick(call, pages->body, field);
    if (next.kind > STACK__JSON_FALSE && next.kind != STACK__JSON_STRING &&
        next.kind != STACK__JSON_NUMBER) {
        stack__rest_reject(call, pages->reply, INCOMPLETE,
                           "What it gives for the next page is not text. Report this to the "
                           "provider's author.");
        return NULL;
    }
    const char *text = next.kind > STACK__JSON_FALSE ? stack__rest_json_text(call, next) : NULL;
    return text && *text ? text : NULL;
}

static bool has_next_number(stack_tf_call *call, const stack__rest_pages *pages)
{
    int64_t count;
    if (pages->list->page_count &&
        stack__json_integer(stack__rest_pick(call, pages->body, pages->list->page_count), &count))
        return pages->number < count;
    return stack__json_count(pages->items) > 0;
}

/* NULL after the last page, or after an error. */
static const stack_rest_reply *get_next(stack_tf_call *call, const stack__rest_pages *pages)
{
    const stack_rest_list *list = pages->list;
    if (list->page_parameter)
        return !pages->reply || has_next_number(call, pages)
                   ? get_with(call, pages->path, list->page_parameter,
                              stack_tf_format(call, "%d", pages->number + 1))
                   : NULL;
    if (!pages->reply)
        return get(call, pages->path);
    if (list->next_cursor)
        return get_with(call, pages->path, list->cursor_parameter,
                        next_in_body(call, pages, list->next_cursor));
    const char *link = list->next_link ? next_in_body(call, pages, list->next_link)
                                       : next_in_header(call, pages->reply);
    return link ? stack__rest_follow(call, pages->reply, link) : NULL;
}

/* An API may write no objects as null, or leave the field out of an otherwise empty reply. */
static bool is_list(const stack__rest_pages *pages)
{
    return pages->items.kind == STACK__JSON_ARRAY || pages->items.kind == STACK__JSON_NULL ||
           (pages->list->envelope && pages->body.kind == STACK__JSON_OBJECT &&
            stack__json_count(pages->body) == 0);
}

bool stack__rest_turn_page(stack_tf_call *call, stack__rest_pages *pages)
{
    const stack_rest_reply *previous = pages->reply, *reply = get_next(call, pages);
    if (!reply)
        return false;
    pages->number++;
    pages->reply = reply;
    pages->body = stack__rest_parse(reply);
    pages->items = stack__rest_pick(call, pages->body, pages->list->envelope);
    if (!is_list(pages))
        stack__rest_reject(call, reply, "The API did not answer with a list",
                           "Its body does not hold the array of objects. Try again, and check the "
                           "provider's `url`.");
    else if (previous && !strcmp(previous->body, reply->body))
        stack__rest_reject(call, reply, INCOMPLETE,
                           "It is the same page again, so the API does not page as the provider "
                           "expects. Report this to the provider's author.");
    else if (pages->number > MAX_PAGES)
        stack_tf_error(call, NULL, INCOMPLETE,
                       "%s has more than %d pages, which is the limit. Narrow it with a filter.",
                       call->entity->name, MAX_PAGES);
    return !stack_tf_failed(call);
}
