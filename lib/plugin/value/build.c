/* Growing and copying trees. */
#include "plugin/value/value.h"

#include "plugin/value/number.h"

#include <stdlib.h>
#include <string.h>

static const char too_long[] = "is larger than the limit of 256 Mi bytes or elements";

void stack__value_reset(stack_tf_value *value, stack__value_state state)
{
    value->state = state & 3U;
    value->text = NULL;
    value->length = 0;
    value->binary = false;
}

bool stack__value_hold_text(stack_tf_value *value, const char *text, size_t length)
{
    if (!text)
        return false;
    if (length > STACK__VALUE_MAX_LENGTH)
        return stack__misfit(value, too_long);
    stack__value_reset(value, STACK__VALUE_KNOWN);
    value->text = text;
    value->length = (uint32_t)length;
    return true;
}

bool stack__value_hold_double(stack__arena *arena, stack_tf_value *value, double number)
{
    char text[STACK__DOUBLE_TEXT_SIZE + sizeof number];
    stack__number_as_terraform(text, number);
    size_t length = strlen(text);
    memcpy(text + length + 1, &number, sizeof number);
    const char *copy = stack__arena_copy(arena, text, length + 1 + sizeof number);
    if (!stack__value_hold_text(value, copy, length))
        return false;
    value->binary = true;
    if (!stack__double_is_finite(number))
        stack__value_scope(value)->holds_infinity = true;
    return true;
}

void stack__value_hold_bool(stack_tf_value *value, bool truth)
{
    stack__value_reset(value, STACK__VALUE_KNOWN);
    value->length = truth;
}

static void start_child(stack_tf_value *child, stack_tf_value *parent, const stack__type *type,
                        const char *key, size_t place)
{
    *child = (stack_tf_value){.type = type,
                              .parent = parent,
                              .key = key,
                              .place = place & STACK__VALUE_MAX_LENGTH,
                              .dynamic = type->kind == STACK__TYPE_ANY};
}

static stack__value_children *new_children(stack__arena *arena, size_t capacity)
{
    stack__value_children *children =
        stack__arena_alloc(arena, sizeof *children + capacity * sizeof children->at[0]);
    if (children)
        children->capacity = capacity;
    return children;
}

bool stack__value_open(stack__arena *arena, stack_tf_value *value, size_t capacity)
{
    const stack__type *type = value->type;
    if (!type->element)
        capacity = type->count;
    if (capacity > STACK__VALUE_MAX_LENGTH)
        return stack__misfit(value, too_long);
    if (stack__value_depth_left(value) <= 0)
        return stack__misfit(value, "is nested more than 100 levels deep");
    stack__value_children *children = new_children(arena, capacity);
    stack_tf_value *members = stack__arena_array(arena, type->count, sizeof *members);
    if (!children || !members)
        return false;
    for (size_t i = 0; i < type->count; i++) {
        const stack__type_field *member = &type->members[i];
        start_child(&members[i], value, member->type, member->name,
                    member->name ? member->length : i);
        children->at[i] = &members[i];
    }
    stack__value_reset(value, STACK__VALUE_KNOWN);
    value->children = children;
    value->length = (uint32_t)type->count;
    return true;
}

static bool grow(stack__arena *arena, stack_tf_value *value, size_t capacity)
{
    stack__value_children *grown = new_children(arena, capacity);
    if (!grown)
        return false;
    memcpy(grown->at, value->children->at, value->length * sizeof grown->at[0]);
    value->children = grown;
    return true;
}

bool stack__value_reserve(stack__arena *arena, stack_tf_value *value, size_t capacity)
{
    if (capacity > STACK__VALUE_MAX_LENGTH)
        return stack__misfit(value, too_long);
    return capacity <= value->children->capacity || grow(arena, value, capacity);
}

stack_tf_value *stack__value_push(stack__arena *arena, stack_tf_value *value, const char *key,
                                  size_t length)
{
    size_t count = value->length;
    if (count == STACK__VALUE_MAX_LENGTH || length > STACK__VALUE_MAX_LENGTH) {
        stack__misfit(value, too_long);
        return NULL;
    }
    if (count == value->children->capacity && !grow(arena, value, count ? count * 2 : 4))
        return NULL;
    stack_tf_value *child = stack__arena_alloc(arena, sizeof *child);
    if (!child)
        return NULL;
    start_child(child, value, value->type->element, key, key ? length : count);
    value->children->at[value->length++] = child;
    return child;
}

static int compare_keys(const stack_tf_value *a, const stack_tf_value *b)
{
    return stack__text_compare(a->key, a->place, b->key, b->place);
}

typedef struct ranked_child {
    stack_tf_value *child;
    size_t rank;
} ranked_child;

static int compare_ranked(const void *left, const void *right)
{
    const ranked_child *a = left, *b = right;
    int order = compare_keys(a->child, b->child);
    return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

bool stack__value_sort(stack__arena *arena, stack_tf_value *map)
{
    stack_tf_value **at = map->children->at;
    size_t total = map->length, in_order = 1;
    while (in_order < total && compare_keys(at[in_order - 1], at[in_order]) < 0)
        in_order++;
    if (in_order >= total)
        return true;

    ranked_child *ranked = stack__arena_array(arena, total, sizeof *ranked);
    if (!ranked)
        return false;
    for (size_t i = 0; i < total; i++)
        ranked[i] = (ranked_child){at[i], i};
    qsort(ranked, total, sizeof *ranked, compare_ranked);
    map->length = 0;
    for (size_t i = 0; i < total; i++)
        if (i + 1 == total || compare_keys(ranked[i].child, ranked[i + 1].child) != 0)
            at[map->length++] = ranked[i].child;
    return true;
}

/* The position of the first key that is not below `key`. Keys mostly come in order. */
static size_t lower_bound(const stack_tf_value *map, const char *key, size_t length)
{
    size_t low = 0, high = map->length;
    for (size_t probe = high - 1; low < high; probe = low + (high - low) / 2) {
        const stack_tf_value *child = map->children->at[probe];
        if (stack__text_compare(child->key, child->place, key, length) < 0)
            low = probe + 1;
        else
            high = probe;
    }
    return low;
}

stack_tf_value *stack__value_insert(stack__arena *arena, stack_tf_value *map, const char *key,
                                    size_t length)
{
    size_t count = map->length, position = lower_bound(map, key, length);
    stack_tf_value *child = position < count ? map->children->at[position] : NULL;
    if (child && stack__text_compare(child->key, child->place, key, length) == 0)
        return child;

    const char *copy = stack__arena_copy(arena, key, length);
    child = copy ? stack__value_push(arena, map, copy, length) : NULL;
    if (child) {
        stack_tf_value **slot = &map->children->at[position];
        memmove(slot + 1, slot, (count - position) * sizeof *slot);
        *slot = child;
    }
    return child;
}

bool stack__value_let_grow(stack_tf_value *value)
{
    if (stack__type_is_growing(value->type))
        return true;
    if (value->type->kind < STACK_TF_OBJECT || value->state != STACK__VALUE_KNOWN ||
        !(value->dynamic || (value->parent && stack__value_let_grow(value->parent))))
        return false;
    value->type = stack__type_growing(value->type->kind);
    for (size_t i = 0; i < value->length; i++)
        value->children->at[i]->dynamic = true;
    return true;
}

bool stack__value_fix_type(stack__arena *arena, stack_tf_value *value)
{
    if (!stack__type_is_growing(value->type))
        return true;
    stack__type *type = stack__type_with_members(arena, value->type->kind, value->length);
    for (size_t i = 0; type && i < type->count; i++) {
        stack_tf_value *child = value->children->at[i];
        if (!stack__value_fix_type(arena, child))
            return false;
        child->dynamic = child->type->kind == STACK__TYPE_ANY;
        type->members[i].name = child->key;
        type->members[i].length = child->key ? child->place : 0;
        type->members[i].type = child->type;
    }
    if (type)
        value->type = type;
    return type != NULL;
}

stack_tf_value *stack__value_phantom(stack__arena *arena, const stack_tf_value *parent,
                                     const stack__type *type, const char *key, size_t length)
{
    /* A phantom is only ever handed out as const, so nothing writes through its parent. */
    const union {
        const stack_tf_value *readable;
        stack_tf_value *writable;
    } link = {parent};
    stack_tf_value *child = stack__arena_alloc(arena, sizeof *child);
    const char *copy = stack__arena_copy(arena, key, length);
    if (!child || !copy)
        return NULL;
    start_child(child, link.writable, type, copy, length);
    child->state = parent->state;
    return child;
}

static void adopt_children(stack_tf_value *value)
{
    for (size_t i = 0; i < stack__value_count(value); i++)
        value->children->at[i]->parent = value;
}

void stack__value_take_over(stack_tf_value *target, const stack_tf_value *source)
{
    stack_tf_value moved = *source;
    moved.parent = target->parent;
    moved.key = target->key;
    moved.place = target->place;
    moved.dynamic = target->dynamic;
    *target = moved;
    adopt_children(target);
}

void stack__value_reuse_node(stack_tf_value *parent, size_t index, stack_tf_value *node)
{
    *node = *parent->children->at[index];
    parent->children->at[index] = node;
    adopt_children(node);
}

static bool assign_children(stack__arena *arena, stack_tf_value *target,
                            const stack_tf_value *source)
{
    const stack__type *type = target->type;
    if (type->kind == STACK_TF_TUPLE && !type->element && type->count != source->length)
        return stack__misfit(target, "is a tuple of another length");
    if (!stack__value_open(arena, target, source->length))
        return false;
    for (size_t i = 0; i < type->count; i++) {
        stack_tf_value *member = target->children->at[i];
        const stack_tf_value *from = type == source->type
                                         ? source->children->at[i]
                                         : stack__value_counterpart(source, member);
        if (!stack__value_assign(arena, member, from))
            return false;
    }
    for (size_t i = 0; type->element && i < source->length; i++) {
        const stack_tf_value *from = source->children->at[i];
        stack_tf_value *element = stack__value_push(arena, target, from->key, from->place);
        if (!element || !stack__value_assign(arena, element, from))
            return false;
    }
    return true;
}

bool stack__value_assign(stack__arena *arena, stack_tf_value *target, const stack_tf_value *source)
{
    /* Taken first, since the source may be the target or lie inside it. */
    const stack_tf_value from =
        source ? *source : (stack_tf_value){.type = stack__type_simple(STACK__TYPE_ANY)};
    if (target->dynamic)
        target->type = from.type;
    stack__value_reset(target, from.state == STACK__VALUE_UNKNOWN ? STACK__VALUE_UNKNOWN
                                                                  : STACK__VALUE_NULL);
    if (from.state != STACK__VALUE_KNOWN)
        return true;

    stack_tf_kind wanted = target->type->kind, given = from.type->kind;
    if ((stack__kind_is_keyed(wanted) && stack__kind_is_keyed(given)) ||
        (stack__kind_is_sequence(wanted) && stack__kind_is_sequence(given)))
        return assign_children(arena, target, &from);
    if (wanted != given)
        return stack__misfit(target, stack__arena_format(arena, "has the type %s, not %s",
                                                         stack__kind_name(wanted),
                                                         stack__kind_name(given)));
    target->state = STACK__VALUE_KNOWN;
    target->text = from.text;
    target->length = from.length;
    target->binary = from.binary;
    return true;
}

stack_tf_value *stack__value_clone(stack__scope *scope, const stack_tf_value *source)
{
    stack_tf_value *copy = stack__value_new(scope, source->type);
    return copy && stack__value_assign(&scope->arena, copy, source) ? copy : NULL;
}
