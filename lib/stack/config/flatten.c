/* A config as one JSON object, and as `path = value` pairs. */
#include "stack/config/config.h"
#include "stack/config/redact.h"
#include "stack/config/unknown.h"
#include "util/base/wipe.h"

#include <inttypes.h>

static void write_value(stack__buffer *out, const stack_value *value)
{
    if (value->key)
        stack__json_emit_key(out, value->key, value->key_length);
    if (value->kind == STACK_KIND_NULL || stack__value_lacks_secret(value)) {
        stack__json_emit(out, "null");
    } else if (value->kind == STACK_KIND_STRING) {
        stack__json_emit_string(out, value->text, value->length);
    } else if (value->kind == STACK_KIND_BOOL) {
        stack__json_emit(out, value->number ? "true" : "false");
    } else if (value->kind == STACK_KIND_INTEGER) {
        stack__json_emit(out, "%" PRId64, value->number);
    } else {
        stack__json_emit(out, value->kind == STACK_KIND_LIST ? "[" : "{");
        for (size_t i = 0; i < value->length; i++)
            write_value(out, &value->children[i]);
        stack__buffer_byte(out, value->kind == STACK_KIND_LIST ? ']' : '}');
    }
}

static void write_config(stack__buffer *out, const stack_config *config)
{
    stack__json_emit(out, "{");
    for (size_t i = 0; i < config->root.length; i++)
        write_value(out, &config->root.children[i]);
    stack__unknown_write(out, config);
    stack__buffer_byte(out, '}');
}

static void write_redacted(stack__buffer *out, const stack_config *config, stack__failure *failure)
{
    stack_config *safe;
    if (stack__config_withhold(&safe, config, NULL, 0, failure) == STACK_OK)
        write_config(out, safe);
    stack_config_free(safe);
}

stack_status stack_config_to_json(char **json, const stack_config *config, unsigned flags,
                                  stack_error **error)
{
    stack__failure failure = {0};
    stack__buffer out = {0};
    if (!json || !config)
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL,
                           "The config or the out-parameter is NULL.");
    else if (flags & ~STACK_SHOW_SENSITIVE)
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL,
                           "This release of libstack does not know the flags %#x.", flags);
    else if ((flags & STACK_SHOW_SENSITIVE) || config->is_redacted)
        write_config(&out, config);
    else
        write_redacted(&out, config, &failure);
    if (out.failed) {
        stack__failure_no_memory(&failure);
        stack__buffer_free(&out);
    }
    if (json)
        *json = out.data;
    return stack__failure_export(&failure, error);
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
        stack__value_step(path, &value->children[i], i);
        if (path->failed || !visit_pairs(&value->children[i], path, visit, context))
            return false;
        stack__buffer_truncate(path, parent_length);
    }
    return true;
}

stack_status stack_config_pairs(const stack_config *config, stack_pair_callback *visit,
                                void *context, stack_error **error)
{
    stack__failure failure = {0};
    stack__buffer path = {0};
    if (config && visit)
        visit_pairs(&config->root, &path, visit, context);
    else
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL,
                           "The config or the callback is NULL.");
    if (path.failed)
        stack__failure_no_memory(&failure);
    stack__buffer_free(&path);
    return stack__failure_export(&failure, error);
}
