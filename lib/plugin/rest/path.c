#include "plugin/rest/path.h"

#include "util/net/url.h"

#include <string.h>

/* RFC 3986: what a path and a query may hold as it is. */
#define URL_CHARACTERS STACK__LETTERS STACK__DIGITS "-._~!$&'()*+,;=:@/?%[]"

const char *stack__rest_path_flaw(const char *path)
{
    if (!path || path[0] != '/')
        return "must start with \"/\"";
    for (const char *at = path; *(at += strspn(at, URL_CHARACTERS)); at++) {
        if (*at != '{')
            return "holds a character that a URL must escape";
        size_t length = strspn(at + 1, STACK__LOWER_CASE STACK__DIGITS "_");
        at += length + 1;
        if (length == 0 || *at != '}')
            return "has a \"{\" that does not start a placeholder such as {id}";
    }
    return NULL;
}

bool stack__rest_next_placeholder(const char **path, stack__text *name)
{
    const char *start = *path ? strchr(*path, '{') : NULL;
    if (!start)
        return false;
    *name = (stack__text){start + 1, strcspn(start + 1, "}")};
    *path = name->data + name->length + 1;
    return true;
}

bool stack__rest_has_placeholder(const char *path, const char *name)
{
    for (stack__text next; stack__rest_next_placeholder(&path, &next);)
        if (stack__text_order(next, stack__text_from(name)) == 0)
            return true;
    return false;
}

stack__text stack__rest_text_of(const stack_tf_value *value)
{
    stack_tf_kind kind = stack_tf_kind_of(value, NULL);
    if (kind == STACK_TF_BOOL)
        return stack__text_from(value->length ? "true" : "false");
    if (kind == STACK_TF_STRING || kind == STACK_TF_NUMBER)
        return (stack__text){value->text, value->length};
    return (stack__text){0};
}

static const stack_tf_value *value_named(stack_tf_call *call, const stack_tf_value *values,
                                         stack__text name)
{
    const char *copy = stack__arena_copy(&call->scope.arena, name.data, name.length);
    return copy ? stack_tf_get(values, copy) : NULL;
}

/* A server takes "", "." and ".." for the collection or its parent, whose DELETE takes all. */
static const char *objection_to(const stack_tf_value *value, bool in_query)
{
    stack__text text = stack__rest_text_of(value);
    if (!text.data)
        return stack_tf_is_null(value, NULL) ? "is null" : "is not a known string, number or bool";
    if (strlen(text.data) != text.length)
        return "holds a NUL";
    if (text.length == 0)
        return "is empty";
    if (!in_query && (!strcmp(text.data, ".") || !strcmp(text.data, "..")))
        return "is \".\" or \"..\"";
    return NULL;
}

/* Appends a path or one parameter of its query. */
static void fill_part(stack__buffer *out, stack_tf_call *call, const char *part,
                      const stack_tf_value *values)
{
    bool in_query = part[0] != '/';
    const char *rest = part;
    stack__text name;
    for (const char *done = rest; stack__rest_next_placeholder(&rest, &name); done = rest) {
        const stack_tf_value *value = value_named(call, values, name);
        const char *objection = objection_to(value, in_query);
        if (objection) {
            stack_tf_error(call, value, "Value cannot be part of a URL",
                           "`%.*s` %s, so %s would name another object, or all of them. Nothing "
                           "was sent. Give it another value.",
                           (int)name.length, name.data, objection, part);
            return;
        }
        const char *escaped =
            stack__url_escape(&call->scope.arena, stack__rest_text_of(value).data);
        stack__buffer_append(out, done, (size_t)(name.data - 1 - done));
        stack__buffer_string(out, escaped ? escaped : "");
    }
    stack__buffer_string(out, rest);
}

static bool is_unset(stack_tf_call *call, const char *parameter, const stack_tf_value *values)
{
    const char *rest = strstr(parameter, "={");
    stack__text name;
    return stack__rest_next_placeholder(&rest, &name) && !*rest &&
           stack_tf_is_null(value_named(call, values, name), NULL);
}

const char *stack__rest_fill_path(stack_tf_call *call, const char *path,
                                  const stack_tf_value *values)
{
    const char *flaw = stack__rest_path_flaw(path);
    if (!flaw && !values && strchr(path, '{'))
        flaw = "has a placeholder, and no `values` to fill it";
    if (flaw) {
        stack__diagnose_bug(call, "The path of a request %s.", flaw);
        return NULL;
    }
    stack__arena *arena = &call->scope.arena;
    stack__buffer out = {0};
    const char *separator = "";
    for (const char *at = path; !stack_tf_failed(call); at++) {
        bool in_query = at != path;
        size_t length = strcspn(at, in_query ? "&" : "?");
        const char *part = stack__arena_copy(arena, at, length);
        if (part && !(in_query && is_unset(call, part, values))) {
            stack__buffer_string(&out, separator);
            fill_part(&out, call, part, values);
            separator = in_query ? "&" : "?";
        }
        at += length;
        if (!*at)
            break;
    }
    stack__text filled = stack__arena_take(arena, &out);
    return stack_tf_failed(call) ? NULL : filled.data;
}
