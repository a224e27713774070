#include "tool/controlplane/review.h"

#include "base/path.h"
#include "tool/formats/unknown_keys.h"

#include <stack/stack.h>

enum {
    MAX_LISTED_TYPES = 100,
    MAX_PATH_LENGTH = 300
};

typedef struct review {
    stack__job job;
    const char *name;
    stack__buffer path, key;
    size_t wrong_types;
} review;

/* NULL if `value` is that already. */
static const char *what_it_must_be(stack_kind kind, stack__json value)
{
    int64_t number;
    switch (kind) {
    case STACK_KIND_STRING:
        return value.kind == STACK__JSON_STRING ? NULL : "a string";
    case STACK_KIND_BOOL:
        return value.kind == STACK__JSON_TRUE || value.kind == STACK__JSON_FALSE ? NULL
                                                                                 : "a boolean";
    case STACK_KIND_INTEGER:
        return stack__json_integer(value, &number) ? NULL : "a whole number of 64 bits";
    case STACK_KIND_LIST:
        return value.kind == STACK__JSON_ARRAY ? NULL : "an array";
    default:
        return value.kind == STACK__JSON_OBJECT ? NULL : "an object";
    }
}

static const stack_field *field_of_child(const stack_field *parent, stack__json key)
{
    if (stack_field_kind(parent) != STACK_KIND_OBJECT)
        return stack_field_element(parent);
    const stack_field *member;
    for (size_t i = 0; (member = stack_field_member(parent, i)); i++)
        if (stack__json_is_nocase(key, stack_field_wire_name(member)) ||
            stack__json_is_nocase(key, stack_field_name(member)))
            break;
    return member;
}

static void step_into(review *at, stack__json key, size_t index)
{
    stack__buffer_truncate(&at->key, 0);
    if (key.kind == STACK__JSON_ABSENT)
        stack__path_index(&at->path, index);
    else if (stack__json_append_decoded(&at->key, key))
        stack__path_key(&at->path, stack__buffer_text(&at->key), at->key.length, STACK__PATH_WORDS);
}

/* It goes no deeper than the table of fields. */
static void list_wrong_types(review *at, const stack_field *field, stack__json value)
{
    if (!field || value.kind == STACK__JSON_NULL)
        return;
    const char *wanted = what_it_must_be(stack_field_kind(field), value),
               *path = stack__buffer_text(&at->path);
    if (wanted && ++at->wrong_types <= MAX_LISTED_TYPES)
        STACK__WARN(&at->job, "%s: %.*s must be %s, but it is %s; clients will refuse this config",
                    at->name, (int)stack__length_within(path, MAX_PATH_LENGTH), path, wanted,
                    stack__json_kind_name(value.kind));
    size_t index = 0, length = at->path.length;
    for (stack__json key = {0}, child = {0};
         !wanted &&
         stack__json_next(value, value.kind == STACK__JSON_OBJECT ? &key : NULL, &child);) {
        step_into(at, key, index++);
        list_wrong_types(at, field_of_child(field, key), child);
        stack__buffer_truncate(&at->path, length);
    }
}

/* The clients' own parser decides, but it stops at the first mistake. */
static void note_refusal(review *at, const stack__install_file *file)
{
    stack_config *config = NULL;
    stack_error *error = NULL;
    if (stack_config_parse(&config, file->text.data, file->text.length, &error) != STACK_OK) {
        list_wrong_types(at, stack_field_root(), file->config);
        if (at->wrong_types > MAX_LISTED_TYPES)
            STACK__WARN(&at->job, "%s: %zu wrong types in all", at->name, at->wrong_types);
        if (!at->wrong_types)
            STACK__WARN(&at->job, "%s: %s", at->name, stack_error_message(error));
    }
    stack_error_free(error);
    stack_config_free(config);
}

void stack__install_review(const stack__job *log, const stack__install_file *file)
{
    review at = {.job = {.say = log->say, .is_log = true}, .name = file->name};
    stack__strings unknown = {0};
    if (!stack__list_unknown_keys(&at.job, &unknown, file->text))
        STACK__WARN(&at.job, "%s: cannot check its keys: %s", at.name, stack__job_error(&at.job));
    for (size_t i = 0; i < unknown.count; i++)
        STACK__WARN(&at.job, "%s: %s", at.name, unknown.items[i]);
    note_refusal(&at, file);
    stack__buffer_free(&at.path);
    stack__buffer_free(&at.key);
    stack__job_free(&at.job);
}
