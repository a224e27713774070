/* What a step tells the test's author. */
#include "plugin/testing/testing.h"

#include "plugin/value/codec.h"
#include "util/base/utf8.h"

#include <string.h>

enum {
    MAX_SHOWN = 200
};

/* Terraform asks the same question several times, and shows each answer once. */
static void add_once(stack_tf_test *test, const char *line)
{
    if (line && !strstr(stack__buffer_text(&test->messages), line))
        stack__utf8_append_printable(&test->messages, line, strlen(line));
}

bool stack__test_fail(stack_tf_test *test, const char *summary, const char *format, ...)
{
    stack__arena *arena = &test->scope->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *detail = stack__arena_vformat(arena, format, arguments);
    va_end(arguments);
    if (!arena->failed)
        add_once(test, stack__arena_format(arena, "Error: %s: %s\n", summary, detail));
    return false;
}

bool stack__test_collect_diagnostics(stack_tf_test *test, stack_tf_call *call)
{
    stack__arena *arena = &test->scope->arena;
    for (const stack__diagnostic *next = call->diagnostics; next; next = next->next) {
        const char *path = next->at ? stack__value_path(arena, next->at) : "";
        add_once(test, stack__arena_format(arena, "%s: %s%s%s%s%s%s\n",
                                           next->is_error ? "Error" : "Warning", next->summary,
                                           *next->detail ? ": " : "", next->detail,
                                           *path ? " (at `" : "", path, *path ? "`)" : ""));
    }
    arena->failed |= call->scope.arena.failed;
    return !stack_tf_failed(call) && !arena->failed;
}

const char *stack__test_path(stack_tf_test *test, const stack_tf_value *value)
{
    stack__arena *arena = &test->scope->arena;
    const char *path = stack__value_path(arena, value);
    path = *path ? stack__arena_format(arena, "`%s`", path) : NULL;
    return path ? path : "The object";
}

static bool holds_a_secret(const stack__attribute *attribute)
{
    for (size_t i = 0; i < attribute->count; i++)
        if (holds_a_secret(&attribute->children[i]))
            return true;
    return stack__attribute_has_flag(attribute, STACK_TF_SENSITIVE | STACK_TF_WRITE_ONLY);
}

static const stack__attribute *top_attribute(const stack__attribute *root,
                                             const stack_tf_value *value)
{
    if (!value->parent)
        return root;
    while (value->parent->parent)
        value = value->parent;
    return stack__attribute_child(root, value->key, value->place);
}

const char *stack__test_show(const stack__test_block *block, const stack_tf_value *value)
{
    if (!value || value->state != STACK__VALUE_KNOWN)
        return !value                              ? "absent"
               : value->state == STACK__VALUE_NULL ? "null"
                                                   : "(known after apply)";
    if (holds_a_secret(top_attribute(&block->entity->root, value)))
        return "(sensitive value)";
    stack__buffer json = {0};
    const char *shown = "(partly known after apply)";
    if (stack__value_to_json(&json, value)) {
        size_t length = stack__text_length_within(json.data, MAX_SHOWN);
        shown = stack__arena_format(&block->test->scope->arena, "%.*s%s", (int)length, json.data,
                                    length < json.length ? "..." : "");
    }
    block->test->scope->arena.failed |= json.failed;
    stack__buffer_free(&json);
    return shown ? shown : "";
}
