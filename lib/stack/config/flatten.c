/* A config as one JSON object, and as `path = value` pairs. */
#include "base/wipe.h"
#include "stack/config/config.h"

#include <inttypes.h>

static void write_value(stack__buffer *out, const stack_value *value, bool show_sensitive);

static void write_children(stack__buffer *out, const stack_value *parent, bool show_sensitive)
{
    bool is_list = parent->kind == STACK_KIND_LIST;
    stack__buffer_byte(out, is_list ? '[' : '{');
    for (size_t i = 0; i < parent->length; i++) {
        const stack_value *child = &parent->children[i];
        if (i > 0)
            stack__buffer_byte(out, ',');
        if (!is_list) {
            stack__json_write_string(out, child->key, child->key_length);
            stack__buffer_byte(out, ':');
        }
        write_value(out, child, show_sensitive);
    }
    stack__buffer_byte(out, is_list ? ']' : '}');
}

static void write_value(stack__buffer *out, const stack_value *value, bool show_sensitive)
{
    if (value->kind == STACK_KIND_NULL || (value->sensitive && !show_sensitive))
        stack__buffer_string(out, "null");
    else if (value->kind == STACK_KIND_STRING)
        stack__json_write_string(out, value->text, value->length);
    else if (value->kind == STACK_KIND_BOOL)
        stack__buffer_string(out, value->number ? "true" : "false");
    else if (value->kind == STACK_KIND_INTEGER)
        stack__buffer_format(out, "%" PRId64, value->number);
    else
        write_children(out, value, show_sensitive);
}

stack_status stack_config_to_json(char **json, const stack_config *config, unsigned flags,
                                  stack_error **error)
{
    stack__fault fault = {0};
    stack__buffer out = {0};
    if (!json || !config)
        stack__fail(&fault, STACK_ERROR_INVALID, NULL, "The config or the out-parameter is NULL.");
    else if (flags & ~STACK_SHOW_SENSITIVE)
        stack__fail(&fault, STACK_ERROR_INVALID, NULL,
                    "This release of libstack does not know the flags %#x.", flags);
    else
        write_value(&out, &config->root, flags & STACK_SHOW_SENSITIVE);
    if (out.failed) {
        stack__fail_memory(&fault);
        stack__buffer_free(&out);
    }
    if (json)
        *json = out.data;
    return stack__fault_export(&fault, error);
}

void stack_string_free(char *text)
{
    stack__wipe_free_string(text);
}

static bool visit_pairs(const stack_value *value, stack__buffer *path, stack_pair_callback *visit,
                        void *context)
{
    size_t count = stack_value_count(value), parent_length = path->length;
    if (count == 0)
        return visit(context, path->data, value);
    for (size_t i = 0; i < count; i++) {
        stack__path_append(path, &value->children[i], i);
        if (path->failed || !visit_pairs(&value->children[i], path, visit, context))
            return false;
        stack__buffer_truncate(path, parent_length);
    }
    return true;
}

stack_status stack_config_pairs(const stack_config *config, stack_pair_callback *visit,
                                void *context, stack_error **error)
{
    stack__fault fault = {0};
    stack__buffer path = {0};
    if (config && visit)
        visit_pairs(&config->root, &path, visit, context);
    else
        stack__fail(&fault, STACK_ERROR_INVALID, NULL, "The config or the callback is NULL.");
    if (path.failed)
        stack__fail_memory(&fault);
    stack__buffer_free(&path);
    return stack__fault_export(&fault, error);
}
