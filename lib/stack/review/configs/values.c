/* Walking two configs side by side. */
#include "stack/review/configs/comparison.h"
#include "util/base/path.h"

stack__text stack__value_text(const stack_value *value)
{
    if (!value || value->kind != STACK_KIND_STRING)
        return (stack__text){"", 0};
    return (stack__text){value->text, value->length};
}

static stack__text key_of(const stack_value *value)
{
    return (stack__text){value->key, value->key_length};
}

int stack__value_order(const stack_value *a, const stack_value *b)
{
    stack_kind kind = stack_value_kind(a);
    if (kind != stack_value_kind(b))
        return kind < stack_value_kind(b) ? -1 : 1;
    if (kind == STACK_KIND_NULL)
        return 0;
    if (kind == STACK_KIND_STRING)
        return stack__text_order(stack__value_text(a), stack__value_text(b));
    if (kind == STACK_KIND_BOOL || kind == STACK_KIND_INTEGER)
        return (a->number > b->number) - (a->number < b->number);
    int order = (a->length > b->length) - (a->length < b->length);
    for (size_t i = 0; order == 0 && i < a->length; i++) {
        if (kind == STACK_KIND_MAP)
            order = stack__text_order(key_of(&a->children[i]), key_of(&b->children[i]));
        if (order == 0)
            order = stack__value_order(&a->children[i], &b->children[i]);
    }
    return order;
}

bool stack__value_is_empty(const stack_value *value)
{
    return stack_value_kind(value) != STACK_KIND_OBJECT && !stack__value_text(value).length &&
           !stack_value_count(value) && !stack_value_bool(value) && !stack_value_integer(value);
}

static void add_strings(stack__arena *arena, stack__texts *texts, const stack_value *value)
{
    if (stack_value_kind(value) == STACK_KIND_STRING)
        stack__texts_add(arena, texts, stack__value_text(value));
    for (size_t i = 0; i < stack_value_count(value); i++)
        add_strings(arena, texts, stack_value_at(value, i));
}

stack__texts stack__value_strings(stack__arena *arena, const stack_value *value)
{
    stack__texts texts = {0};
    add_strings(arena, &texts, value);
    stack__texts_sort(&texts);
    return texts;
}

bool stack__next_member(stack__field_pair *member, size_t *index, const stack__field_pair *object)
{
    for (const stack_field *field; (field = stack_field_member(object->field, *index));) {
        const stack_value *before = stack_value_at(object->values[STACK__OLD], *index);
        const stack_value *after = stack_value_at(object->values[STACK__NEW], (*index)++);
        *member = (stack__field_pair){field, {before, after}};
        bool are_empty = stack__value_is_empty(before) && stack__value_is_empty(after);
        if (!are_empty && stack__value_order(before, after) != 0)
            return true;
    }
    return false;
}

bool stack__map_walk_next(stack__map_walk *entries, const stack_value *const maps[2])
{
    const stack_value *before = stack_value_at(maps[STACK__OLD], entries->next[STACK__OLD]);
    const stack_value *after = stack_value_at(maps[STACK__NEW], entries->next[STACK__NEW]);
    if (!before && !after)
        return false;
    int order = before ? -1 : 1;
    if (before && after)
        order = stack__text_order(key_of(before), key_of(after));
    entries->key = key_of(order > 0 ? after : before);
    entries->values[STACK__OLD] = order <= 0 ? before : NULL;
    entries->values[STACK__NEW] = order >= 0 ? after : NULL;
    entries->next[STACK__OLD] += order <= 0;
    entries->next[STACK__NEW] += order >= 0;
    return true;
}

size_t stack__path_enter(stack__comparison *self, stack__text key)
{
    size_t parent_length = self->reviewer->path.length;
    stack__path_key(&self->reviewer->path, key.data, key.length, STACK__PATH_NAMES);
    return parent_length;
}

void stack__path_leave(stack__comparison *self, size_t length)
{
    stack__buffer_truncate(&self->reviewer->path, length);
}
