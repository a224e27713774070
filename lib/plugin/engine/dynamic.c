#include "plugin/engine/dynamic.h"

#include "plugin/value/nfc.h"

#include <string.h>

typedef struct walk {
    stack__scope *scope;
    bool is_result;
} walk;

/* A copy of an object or tuple type, for changing. */
static stack__type *copy_members(stack__arena *arena, const stack__type *type)
{
    stack__type *copy = stack__type_with_members(arena, type->kind, type->count);
    if (copy) {
        memcpy(copy->members, type->members, type->count * sizeof *type->members);
        copy->declared = type->declared;
    }
    return copy;
}

/* `a` with each "any" filled in from `b`, which is `a` itself if that changes nothing. NULL if
 * they differ otherwise, or memory runs out. */
static const stack__type *unify(stack__arena *arena, const stack__type *a, const stack__type *b)
{
    if (a == b || b->kind == STACK__TYPE_ANY)
        return a;
    if (a->kind == STACK__TYPE_ANY)
        return b;
    if (a->kind != b->kind || a->count != b->count)
        return NULL;
    if (a->element) {
        const stack__type *element = unify(arena, a->element, b->element);
        return element == a->element ? a : stack__type_collection(arena, a->kind, element);
    }
    stack__type *copy = NULL;
    for (size_t i = 0; i < a->count; i++) {
        const stack__type_field *left = &a->members[i], *right = &b->members[i];
        if (left->name &&
            stack__text_compare(left->name, left->length, right->name, right->length) != 0)
            return NULL;
        const stack__type *type = unify(arena, left->type, right->type);
        if (type == left->type)
            continue;
        if (!type || (!copy && !(copy = copy_members(arena, a))))
            return NULL;
        copy->members[i].type = type;
    }
    return copy ? copy : a;
}

/* Gives the null, unknown and empty values in `value` their part of `type`. Only one that is
 * declared "any" is sent with a type; returns the first other one that needs it, or NULL. */
static const stack_tf_value *impose(stack__arena *arena, stack_tf_value *value,
                                    const stack__type *type)
{
    if (value->type == type)
        return NULL;
    size_t count = stack__value_count(value);
    if (count == 0 && value->dynamic)
        value->type = type;
    else if (count == 0 && unify(arena, value->type, type) != value->type)
        return value;
    const stack_tf_value *stuck = NULL;
    for (size_t i = 0; !stuck && i < count; i++)
        stuck = impose(arena, value->children->at[i],
                       type->element ? type->element : type->members[i].type);
    return stuck;
}

/* Leaves what has a declared type, such as the ids that a destroy needs. */
static void clear_dynamic(stack_tf_value *value)
{
    for (size_t i = 0; i < stack__value_count(value); i++) {
        stack_tf_value *child = value->children->at[i];
        if (child->dynamic)
            stack_tf_set_null(child, NULL);
        else
            clear_dynamic(child);
    }
}

static void report(const walk *in, const stack_tf_value *at, const char *reason)
{
    if (!in->scope->arena.failed)
        (in->is_result ? stack__diagnose_misuse : stack__diagnose_invalid)(in->scope, at, reason);
}

/* False if two keys become the same. Terraform normalises the names in a type by itself. */
static bool normalise_keys(stack__arena *arena, stack_tf_value *value)
{
    size_t count = value->length;
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        stack_tf_value *child = value->children->at[i];
        stack__text key = stack__nfc_normalize(arena, child->key, child->place);
        if (key.data != child->key && key.length <= STACK__VALUE_MAX_LENGTH) {
            child->key = key.data;
            child->place = key.length & STACK__VALUE_MAX_LENGTH;
            changed = true;
        }
    }
    if (!changed)
        return true;
    /* The members of an object have to stay in the order of its type. */
    size_t size = sizeof *value->children + count * sizeof value->children->at[0];
    stack_tf_value sorted = *value;
    if (!(sorted.children = stack__arena_alloc(arena, size)))
        return false;
    memcpy(sorted.children, value->children, size);
    return stack__value_sort(arena, &sorted) && sorted.length == count;
}

static const stack__type *conform(const walk *in, stack_tf_value *value, bool inside_any);

static const stack__type *conform_members(const walk *in, stack_tf_value *value, bool inside_any)
{
    stack__type *copy = NULL;
    for (size_t i = 0; i < value->length; i++) {
        const stack__type *type = conform(in, value->children->at[i], inside_any);
        if (type != value->type->members[i].type &&
            (copy || (copy = copy_members(&in->scope->arena, value->type)) != NULL))
            copy->members[i].type = type;
    }
    return copy ? copy : value->type;
}

static const stack__type *conform_elements(const walk *in, stack_tf_value *value, bool inside_any)
{
    stack__arena *arena = &in->scope->arena;
    const stack__type *common = value->type->element;
    for (size_t i = 0; i < value->length; i++) {
        const stack__type *type = conform(in, value->children->at[i], inside_any);
        common = common ? unify(arena, common, type) : NULL;
    }
    if (common == value->type->element)
        return value->type;

    const stack_tf_value *stuck = NULL;
    for (size_t i = 0; common && !stuck && i < value->length; i++)
        stuck = impose(arena, value->children->at[i], common);
    if (!common)
        report(in, value,
               "has elements of different types, but Terraform needs one type for all the "
               "elements of a list, set or map");
    else if (stuck)
        report(in, stuck,
               "is null, unknown or empty where other elements hold a value of the type \"any\", "
               "which Terraform cannot read back; give it a value, or leave the element out");
    const stack__type *type =
        stuck ? NULL : stack__type_collection(arena, value->type->kind, common);
    if (!type)
        clear_dynamic(value);
    return type ? type : value->type;
}

/* Returns the type that Terraform will find the value to have. */
static const stack__type *conform(const walk *in, stack_tf_value *value, bool inside_any)
{
    inside_any |= value->dynamic;
    if ((value->dynamic && !stack__value_fix_type(&in->scope->arena, value)) ||
        stack__value_count(value) == 0 || !(inside_any || stack__type_contains_any(value->type)))
        return value->type;
    const stack__type *type = value->type->element ? conform_elements(in, value, inside_any)
                                                   : conform_members(in, value, inside_any);
    if (!in->is_result || !stack__kind_is_keyed(type->kind) ||
        normalise_keys(&in->scope->arena, value))
        return type;
    report(in, value, "has two keys that are the same in Unicode's normal form NFC");
    stack_tf_set_null(value, NULL);
    return value->type;
}

void stack__dynamic_conform_config(stack_tf_call *call)
{
    conform(&(const walk){&call->scope, false}, call->self, false);
}

void stack__dynamic_conform_result(stack_tf_call *call)
{
    conform(&(const walk){&call->scope, true}, call->self, false);
}
