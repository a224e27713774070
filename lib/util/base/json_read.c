/* Stepping through a document that has been checked, and so is not checked again. */
#include "util/base/json_lex.h"

/* Passes white space, commas and colons. */
static const char *skip_between(const char *at)
{
    while ((unsigned char)*at <= ' ' || *at == ',' || *at == ':')
        at++;
    return at;
}

static const char *skip_container(const char *at, const char *end)
{
    size_t depth = 0;
    do {
        depth += (size_t)(*at == '{' || *at == '[') - (size_t)(*at == '}' || *at == ']');
        at = *at == '"' ? stack__json_skip_string(at, end) : at + 1;
    } while (depth > 0);
    return at;
}

/* The value that starts at `at`, inside a container that ends at `end`. It is written in place:
 * copying a struct that has just been filled stalls the processor. */
static STACK__ALWAYS_INLINE void slice(stack__json *value, const char *at, const char *end,
                                       const stack__json_extent *extent)
{
    stack__json_kind kind = stack__json_kind_at(*at);
    bool verbatim = false;
    size_t length = 0;
    if (kind == STACK__JSON_STRING)
        length = stack__json_string_length(at, end, &verbatim);
    else if (kind >= STACK__JSON_ARRAY)
        length = extent ? extent->length : (size_t)(skip_container(at, end) - at);
    else
        while (at[length] > ' ' && at[length] != ',' && at[length] != '}' && at[length] != ']')
            length++;
    value->kind = kind;
    value->verbatim = verbatim;
    value->text = at;
    value->length = length;
    value->extent = extent;
}

bool stack__json_next(stack__json container, stack__json *key, stack__json *item)
{
    if (container.kind < STACK__JSON_ARRAY)
        return false;
    const char *end = container.text + container.length;
    const char *at = skip_between(item->text ? item->text + item->length : container.text + 1);
    if (at == end - 1)
        return false;
    const stack__json_extent *extent = item->text ? item->extent : container.extent;
    if (extent && !item->text)
        extent++;
    else if (extent && item->kind >= STACK__JSON_ARRAY)
        extent += 1 + extent->nested;

    stack__json unwanted, *name = key ? key : &unwanted;
    if (container.kind == STACK__JSON_OBJECT) {
        slice(name, at, end, NULL);
        at = skip_between(at + name->length);
    } else {
        *name = (stack__json){0};
    }
    slice(item, at, end, extent);
    return true;
}

size_t stack__json_count(stack__json container)
{
    if (container.extent && container.kind >= STACK__JSON_ARRAY)
        return container.extent->items;
    size_t count = 0;
    for (stack__json item = {0}; stack__json_next(container, NULL, &item);)
        count++;
    return count;
}

/* False for most names that the key is not, in either case. */
static bool may_be(const stack__json *key, const char *name)
{
    return !key->verbatim || !*name || (key->text[1] | 0x20) == (*name | 0x20);
}

stack__json stack__json_get(stack__json object, const char *name)
{
    stack__json found = {0};
    for (stack__json key, item = {0}; stack__json_next(object, &key, &item);)
        if (may_be(&key, name) && stack__json_is(key, name))
            found = item;
    return found;
}

size_t stack__json_match(stack__json *found, stack__json object, const char *const *names,
                         size_t count)
{
    size_t others = 0;
    memset(found, 0, count * sizeof *found);
    for (stack__json key, item = {0}; stack__json_next(object, &key, &item);) {
        if (item.kind == STACK__JSON_NULL)
            continue;
        size_t i = 0;
        while (i < count && !(may_be(&key, names[i]) && stack__json_is_nocase(key, names[i])))
            i++;
        if (i < count)
            found[i] = item;
        else
            others++;
    }
    return others;
}

bool stack__json_integer(stack__json number, int64_t *result)
{
    if (number.kind != STACK__JSON_NUMBER)
        return false;
    bool negative = number.text[0] == '-';
    int64_t value = 0;
    for (size_t i = negative; i < number.length; i++) {
        int digit = number.text[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, negative ? -digit : digit, &value))
            return false;
    }
    *result = value;
    return true;
}

const char *stack__json_kind_name(stack__json_kind kind)
{
    static const char *const names[] = {"nothing",  "null",     "a boolean", "a boolean",
                                        "a number", "a string", "an array",  "an object"};
    return names[kind];
}
