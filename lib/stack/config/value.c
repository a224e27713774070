/* Reading the values of a config. */
#include "stack/config/config.h"

#include <string.h>

const char stack__config_withheld_text[] = "";

stack_value *stack__value_child(const stack_value *parent, const char *key, size_t length)
{
    stack_kind kind = stack_value_kind(parent);
    if (kind != STACK_KIND_MAP && kind != STACK_KIND_OBJECT)
        return NULL;
    /* Only maps are sorted; an object's few members are tried in turn. */
    for (size_t low = 0, high = parent->length; low < high;) {
        size_t probe = kind == STACK_KIND_MAP ? low + (high - low) / 2 : low;
        stack_value *child = &parent->children[probe];
        int order = stack__text_compare(child->key, child->key_length, key, length);
        if (order == 0)
            return child;
        if (order > 0 && kind == STACK_KIND_MAP)
            high = probe;
        else
            low = probe + 1;
    }
    return NULL;
}

const stack_value *stack_config_root(const stack_config *config)
{
    return config ? &config->root : NULL;
}

const char *stack_config_answer(const stack_config *config, size_t *length)
{
    if (length)
        *length = config ? config->answer.length : 0;
    return config ? config->answer.data : NULL;
}

stack_kind stack_value_kind(const stack_value *value)
{
    return value ? (stack_kind)value->kind : STACK_KIND_NULL;
}

const char *stack_value_string(const stack_value *value, size_t *length)
{
    bool is_string = stack_value_kind(value) == STACK_KIND_STRING;
    if (length)
        *length = is_string ? value->length : 0;
    return is_string ? value->text : NULL;
}

bool stack_value_bool(const stack_value *value)
{
    return stack_value_kind(value) == STACK_KIND_BOOL && value->number;
}

int64_t stack_value_integer(const stack_value *value)
{
    return stack_value_kind(value) == STACK_KIND_INTEGER ? value->number : 0;
}

size_t stack_value_count(const stack_value *value)
{
    return value && value->kind != STACK_KIND_STRING ? value->length : 0;
}

const stack_value *stack_value_at(const stack_value *value, size_t index)
{
    return index < stack_value_count(value) ? &value->children[index] : NULL;
}

const char *stack_value_key_at(const stack_value *value, size_t index, size_t *length)
{
    const stack_value *child = stack_value_at(value, index);
    if (length)
        *length = child ? child->key_length : 0;
    return child ? child->key : NULL;
}

const stack_value *stack_value_get(const stack_value *value, const char *key)
{
    return key ? stack__value_child(value, key, strlen(key)) : NULL;
}

bool stack_value_is_sensitive(const stack_value *value)
{
    return value && value->sensitive;
}

bool stack__text_has_gap(const char *text, size_t length)
{
    return text && stack__text_find(text, length, STACK_WITHHELD, strlen(STACK_WITHHELD));
}

bool stack_value_is_withheld(const stack_value *value)
{
    if (stack_value_kind(value) == STACK_KIND_STRING)
        return stack__value_lacks_secret(value) || stack__text_has_gap(value->text, value->length);
    for (size_t i = 0, count = stack_value_count(value); i < count; i++) {
        const stack_value *child = &value->children[i];
        if ((value->kind == STACK_KIND_MAP && stack__text_has_gap(child->key, child->key_length)) ||
            stack_value_is_withheld(child))
            return true;
    }
    return false;
}
