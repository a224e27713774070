#include "plugin/rest/declared/id.h"

#include "plugin/rest/path.h"
#include "plugin/value/number.h"
#include "util/base/utf8.h"
#include "util/net/url.h"

#include <string.h>

static stack_tf_value *member_of(const stack_tf_value *object, stack__text name)
{
    return stack__value_find(object, name.data, name.length);
}

static bool is_missing(const stack_tf_value *part)
{
    return stack__rest_text_of(part).length == 0;
}

static size_t count_parts(const stack__rest_model *rest)
{
    size_t count = 0;
    const char *path = rest->declared->path;
    for (stack__text name; stack__rest_next_placeholder(&path, &name);)
        count++;
    return count;
}

const char *stack__rest_missing_id(const stack__rest_model *rest, const stack_tf_value *object)
{
    const char *path = rest->declared->path;
    for (stack__text name; stack__rest_next_placeholder(&path, &name);)
        if (is_missing(member_of(object, name)))
            return stack__rest_field_find(&rest->root, name)->attribute->declared.name;
    return NULL;
}

const char *stack__rest_import_id(stack_tf_call *call, const stack__rest_model *rest,
                                  const stack_tf_value *object)
{
    bool has_several = count_parts(rest) > 1;
    stack__buffer id = {0};
    const char *path = rest->declared->path;
    for (stack__text name; stack__rest_next_placeholder(&path, &name);) {
        stack__text part = stack__rest_text_of(member_of(object, name));
        if (id.length)
            stack__buffer_byte(&id, '/');
        for (size_t i = 0; i < part.length; i++)
            if (has_several && (part.data[i] == '/' || part.data[i] == '%'))
                stack__buffer_format(&id, "%%%02X", (unsigned)part.data[i]);
            else
                stack__buffer_byte(&id, part.data[i]);
    }
    return stack__arena_take(&call->scope.arena, &id).data;
}

/* False if the text, which ends in a NUL, is no value for the part. */
static bool set_part(stack_tf_value *part, stack__text text)
{
    bool is_number = part->type->kind == STACK_TF_NUMBER;
    if (text.length == 0 ||
        !(is_number ? stack__number_valid : stack__utf8_valid)(text.data, text.length))
        return false;
    if (is_number)
        stack_tf_set_json(part, NULL, text.data);
    else
        stack_tf_set_text(part, NULL, text.data, text.length);
    return true;
}

static bool is_at_end(const char *path)
{
    path += *path == '/';
    return !*path || *path == '?';
}

/* Whether `path` fits `pattern`. With an `object`, it also sets the parts that this misses. */
static bool match(stack_tf_call *call, const char *pattern, const char *path,
                  stack_tf_value *object)
{
    while (!is_at_end(pattern)) {
        stack__text name;
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
        } else if (stack__rest_next_placeholder(&pattern, &name)) {
            size_t length = strcspn(path, (const char[]){'/', *pattern, '\0'});
            stack_tf_value *part = member_of(object, name);
            if (part && is_missing(part))
                set_part(part, stack__url_unescape(&call->scope.arena, path, length));
            path += length;
        }
    }
    return is_at_end(path);
}

void stack__rest_take_id_from_path(stack_tf_call *call, const stack__rest_model *rest,
                                   stack_tf_value *object, const char *path)
{
    if (match(call, rest->declared->path, path, NULL))
        match(call, rest->declared->path, path, object);
}

static void refuse_id(stack_tf_call *call, const stack__rest_model *rest, const char *id)
{
    stack__buffer form = {0};
    const char *path = rest->declared->path;
    for (stack__text name; stack__rest_next_placeholder(&path, &name);) {
        const stack__attribute *part = stack__rest_field_find(&rest->root, name)->attribute;
        stack__buffer_format(&form, "%s{%s%s}", form.length ? "/" : "", part->declared.name,
                             part->type->kind == STACK_TF_NUMBER ? ", a number" : "");
    }
    stack_tf_error(call, NULL, "Invalid import id",
                   "The id of a %s has the form %s, unlike \"%s\".%s", rest->resource->name,
                   stack__arena_take(&call->scope.arena, &form).data, id,
                   count_parts(rest) > 1 ? " Write a \"/\" inside a part as %2F." : "");
}

void stack_rest_import(stack_tf_call *call, stack_tf_value *self)
{
    const stack__rest_model *rest = stack__rest_model_of(call);
    const char *id = stack_tf_import_id(call), *at = id;
    size_t count = rest && id ? count_parts(rest) : 0;
    if (count == 0)
        return;
    bool fits = true;
    const char *path = rest->declared->path;
    for (stack__text name; fits && stack__rest_next_placeholder(&path, &name);) {
        if (at != id)
            at += *at == '/';
        size_t length = count > 1 ? strcspn(at, "/") : strlen(at);
        stack_tf_value *part = stack_tf_edit_key(self, name.data, name.length);
        fits =
            part && set_part(part, count > 1 ? stack__url_unescape(&call->scope.arena, at, length)
                                             : (stack__text){at, length});
        at += length;
    }
    if ((!fits || *at) && !stack_tf_failed(call))
        refuse_id(call, rest, id);
}
