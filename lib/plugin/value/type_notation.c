/* Types as authors write them: map(list(string)), object({a = bool}), tuple([string, any]). */
#include "plugin/value/type.h"

#include <string.h>

typedef struct parser {
    stack__arena *arena;
    const char *at;
} parser;

static const stack__type *parse_type(parser *in, int depth_left);

static void skip_space(parser *in)
{
    in->at += strspn(in->at, " \t\r\n");
}

static bool take(parser *in, char expected)
{
    skip_space(in);
    if (*in->at != expected)
        return false;
    in->at++;
    return true;
}

static const char *take_word(parser *in, size_t *length)
{
    skip_space(in);
    const char *word = in->at;
    *length = strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    in->at += *length;
    return word;
}

static bool parse_member(parser *in, stack__type_field *member, bool named, int depth_left)
{
    if (named) {
        const char *word = take_word(in, &member->length);
        member->name = stack__arena_copy(in->arena, word, member->length);
        if (!member->name || member->length == 0 || !take(in, '='))
            return false;
    }
    member->type = parse_type(in, depth_left);
    return member->type != NULL;
}

static const stack__type *parse_members(parser *in, stack_tf_kind kind, int depth_left)
{
    bool named = kind == STACK_TF_OBJECT;
    char closer = named ? '}' : ']';
    size_t at_most = 1;
    for (const char *at = in->at; *at; at++)
        at_most += *at == ',';
    stack__type *type = stack__type_with_members(in->arena, kind, at_most);
    if (!type || !take(in, named ? '{' : '['))
        return NULL;

    type->declared = true;
    type->count = 0;
    for (bool more = true; !take(in, closer); more = take(in, ','))
        if (!more || !parse_member(in, &type->members[type->count++], named, depth_left))
            return NULL;
    return !named || stack__type_sort_members(type) ? type : NULL;
}

static const stack__type *parse_type(parser *in, int depth_left)
{
    size_t length;
    const char *word = take_word(in, &length);
    for (stack_tf_kind kind = STACK__TYPE_ANY; kind <= STACK_TF_TUPLE; kind++) {
        const char *name = stack__kind_name(kind);
        if (kind == STACK_TF_UNKNOWN || stack__text_compare(word, length, name, strlen(name)) != 0)
            continue;
        if (kind <= STACK_TF_BOOL)
            return stack__type_simple(kind);
        if (depth_left == 0 || !take(in, '('))
            return NULL;
        const stack__type *type =
            kind >= STACK_TF_OBJECT
                ? parse_members(in, kind, depth_left - 1)
                : stack__type_collection(in->arena, kind, parse_type(in, depth_left - 1));
        return take(in, ')') ? type : NULL;
    }
    return NULL;
}

const stack__type *stack__type_parse(stack__arena *arena, const char *text)
{
    parser in = {.arena = arena, .at = text};
    const stack__type *type = parse_type(&in, STACK__TYPE_MAX_DEPTH / 4);
    return take(&in, '\0') ? type : NULL;
}
