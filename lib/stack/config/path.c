/* Writing and following paths: gcp.region, custom_stacks[0].name, install_inputs["a.b"]. */
#include "util/base/path.h"
#include "stack/config/config.h"

#include <string.h>

void stack__value_step(stack__buffer *path, const stack_value *child, size_t index)
{
    if (child->key)
        stack__path_key(path, child->key, child->key_length, STACK__PATH_NAMES);
    else
        stack__path_index(path, index);
}

void stack__place_write_path(stack__buffer *path, const stack__config_place *at)
{
    if (!at->parent)
        return;
    stack__place_write_path(path, at->parent);
    stack__value_step(path, at->value, at->index);
}

static const stack_value *follow_quoted(const stack_value *parent, stack__json key)
{
    if (!memchr(key.text, '\\', key.length))
        return stack__value_child(parent, key.text + 1, key.length - 2);
    stack__buffer decoded = {0};
    const stack_value *child = stack__json_append_decoded(&decoded, key)
                                   ? stack__value_child(parent, decoded.data, decoded.length)
                                   : NULL;
    stack__buffer_free(&decoded);
    return child;
}

/* Each takes one step and moves `*path` past it. */
static const stack_value *follow_brackets(const stack_value *parent, const char **path)
{
    stack__json step;
    const char *inside = *path + 1;
    if (!stack__json_parse_with(&step, inside, strlen(inside),
                                &(stack__json_options){.first_only = true}, NULL) ||
        step.text[step.length] != ']')
        return NULL;
    *path = step.text + step.length + 1;
    if (step.kind == STACK__JSON_STRING)
        return follow_quoted(parent, step);
    int64_t index;
    bool fits = stack__json_integer(step, &index) && index >= 0 && index < parent->length;
    return fits && parent->kind == STACK_KIND_LIST ? &parent->children[index] : NULL;
}

static const stack_value *follow_name(const stack_value *parent, const char **path)
{
    const char *name = *path;
    size_t length = strcspn(name, ".[");
    *path += length;
    return length ? stack__value_child(parent, name, length) : NULL;
}

const stack_value *stack_config_find(const stack_config *config, const char *path)
{
    if (!config || !path)
        return NULL;
    const stack_value *value = &config->root;
    while (value && *path) {
        if (*path == '[')
            value = follow_brackets(value, &path);
        else if (value == &config->root || *path++ == '.')
            value = follow_name(value, &path);
        else
            value = NULL;
    }
    return value;
}

const char *stack_config_string(const stack_config *config, const char *path)
{
    return stack_value_string(stack_config_find(config, path), NULL);
}
