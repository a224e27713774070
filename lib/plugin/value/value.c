/* Finding one's way in a tree. */
#include "plugin/value/value.h"

#include "plugin/value/number.h"
#include "util/base/path.h"

#include <stdlib.h>
#include <string.h>

typedef struct rooted_value {
    stack_tf_value value;
    stack__scope *scope;
} rooted_value;

stack_tf_value *stack__value_new(stack__scope *scope, const stack__type *type)
{
    rooted_value *root = stack__arena_alloc(&scope->arena, sizeof *root);
    if (!root)
        return NULL;
    root->scope = scope;
    root->value = (stack_tf_value){.type = type, .dynamic = type->kind == STACK__TYPE_ANY};
    return &root->value;
}

const stack_tf_value *stack__value_root(const stack_tf_value *value)
{
    while (value->parent)
        value = value->parent;
    return value;
}

stack__scope *stack__value_scope(const stack_tf_value *value)
{
    return ((const rooted_value *)stack__value_root(value))->scope;
}

bool stack__misfit(const stack_tf_value *at, const char *reason)
{
    stack__scope *scope = stack__value_scope(at);
    scope->misfit_at = at;
    scope->misfit_reason = reason;
    return false;
}

int stack__value_depth_left(const stack_tf_value *value)
{
    int left = STACK__TYPE_MAX_DEPTH;
    for (; value->parent; value = value->parent)
        left--;
    return left;
}

static void write_path(stack__buffer *out, const stack_tf_value *value)
{
    if (!value->parent)
        return;
    write_path(out, value->parent);
    if (!value->key)
        stack__path_index(out, value->place);
    else
        stack__path_key(out, value->key, value->place,
                        value->parent->type->kind == STACK_TF_MAP ? STACK__PATH_NO_KEYS
                                                                  : STACK__PATH_WORDS);
}

const char *stack__value_path(stack__arena *arena, const stack_tf_value *value)
{
    stack__buffer path = {0};
    write_path(&path, value);
    const char *text = stack__arena_copy(arena, path.data, path.length);
    stack__buffer_free(&path);
    return text ? text : "";
}

static int compare_with_child(const void *wanted, const void *slot)
{
    const stack__type_field *name = wanted;
    const stack_tf_value *child = *(stack_tf_value *const *)slot;
    return stack__text_compare(name->name, name->length, child->key, child->place);
}

stack_tf_value *stack__value_find(const stack_tf_value *value, const char *key, size_t length)
{
    if (stack__value_count(value) == 0 || !stack__kind_is_keyed(value->type->kind))
        return NULL;
    const stack__type_field wanted = {.name = key, .length = length};
    stack_tf_value *const *slot =
        bsearch(&wanted, value->children->at, value->length, sizeof *slot, compare_with_child);
    return slot ? *slot : NULL;
}

stack_tf_value *stack__value_counterpart(const stack_tf_value *other, const stack_tf_value *child)
{
    if (child->key)
        return stack__value_find(other, child->key, child->place);
    return child->place < stack__value_count(other) ? other->children->at[child->place] : NULL;
}

const stack_tf_value *stack__value_same_place(const stack_tf_value *tree,
                                              const stack_tf_value *value)
{
    return value->parent
               ? stack__value_counterpart(stack__value_same_place(tree, value->parent), value)
               : tree;
}

const stack_tf_value *stack__value_first_unknown(const stack_tf_value *value)
{
    if (!value)
        return NULL;
    const stack_tf_value *found = value->state == STACK__VALUE_UNKNOWN ? value : NULL;
    for (size_t i = 0, count = stack__value_count(value); !found && i < count; i++)
        found = stack__value_first_unknown(value->children->at[i]);
    return found;
}

double stack__value_double(const stack_tf_value *value)
{
    if (!value->binary)
        return stack__number_to_double(value->text);
    double number;
    memcpy(&number, value->text + value->length + 1, sizeof number);
    return number;
}
