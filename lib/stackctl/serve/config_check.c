#include "stackctl/serve/config_check.h"

#include "stackctl/common/config.h"
#include "stackctl/common/unknown_keys.h"
#include "util/base/path.h"
#include "util/base/redactor.h"

#include <stack/stack.h>

enum {
    MAX_LISTED_TYPES = 100,
    MAX_PATH_LENGTH = 300
};

typedef struct checker {
    job_context job;
    const char *name;
    stack__buffer path, key;
    size_t wrong_types;
    stack__redactor secrets; /* A map's key may hold one. */
} checker;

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

static void step_into(checker *at, stack__json key, size_t index)
{
    stack__buffer_truncate(&at->key, 0);
    if (key.kind == STACK__JSON_ABSENT)
        stack__path_index(&at->path, index);
    else if (stack__json_append_decoded(&at->key, key))
        stack__path_key(&at->path, stack__buffer_text(&at->key), at->key.length, STACK__PATH_WORDS);
}

static const char *without_secrets(checker *at, const char *text)
{
    const char *safe =
        stack__redactor_apply(&at->secrets, stack__text_from(text), STACK__USE_TEXT).data;
    bool is_complete = !stack__redactor_failed(&at->secrets);
    return is_complete ? safe : STACK_WITHHELD;
}

static void warn_of_wrong_type(checker *at, const char *wanted, stack__json value)
{
    if (++at->wrong_types > MAX_LISTED_TYPES)
        return;
    const char *path = without_secrets(at, stack__buffer_text(&at->path));
    JOB_WARN(&at->job, "%s: %.*s must be %s, but it is %s; clients will refuse this config",
             at->name, (int)stack__text_length_within(path, MAX_PATH_LENGTH), path, wanted,
             stack__json_kind_name(value.kind));
}

/* It goes no deeper than the table of fields. */
static void list_wrong_types(checker *at, const stack_field *field, stack__json value)
{
    if (!field || value.kind == STACK__JSON_NULL)
        return;
    const char *wanted = what_it_must_be(stack_field_kind(field), value);
    if (wanted) {
        warn_of_wrong_type(at, wanted, value);
        return;
    }
    size_t index = 0, length = at->path.length;
    stack__json key = {0}, child = {0};
    while (stack__json_next(value, value.kind == STACK__JSON_OBJECT ? &key : NULL, &child)) {
        step_into(at, key, index++);
        list_wrong_types(at, config_child_field(field, key), child);
        stack__buffer_truncate(&at->path, length);
    }
}

/* The clients' own parser has refused the file, but it stops at the first mistake. */
static void warn_of_refusal(checker *at, const install_file *file, const stack_error *error)
{
    config_gather_secrets(&at->secrets, NULL, file->text);
    list_wrong_types(at, stack_field_root(), file->config);
    if (at->wrong_types > MAX_LISTED_TYPES)
        JOB_WARN(&at->job, "%s: %zu wrong types in all", at->name, at->wrong_types);
    if (!at->wrong_types)
        JOB_WARN(&at->job, "%s: %s", at->name, without_secrets(at, stack_error_message(error)));
}

static void warn_of_unknown_keys(checker *at, stack__text json, const stack_config *config)
{
    string_list lines;
    if (!list_unknown_keys(&at->job, &lines, json, config)) {
        JOB_WARN(&at->job, "%s: cannot check its keys: %s", at->name, job_error(&at->job));
        return;
    }
    for (size_t i = 0; i < lines.count; i++)
        JOB_WARN(&at->job, "%s: %s", at->name, lines.items[i]);
}

void install_check_config(const job_context *log, const install_file *file)
{
    checker at = {.job = {.say = log->say, .is_log = true},
                  .name = file->name,
                  .secrets.placeholder = STACK_WITHHELD};
    stack_config *config = NULL;
    stack_error *error = NULL;
    stack_status status = stack_config_parse(&config, file->text.data, file->text.length, &error);
    warn_of_unknown_keys(&at, file->text, config);
    if (status != STACK_OK)
        warn_of_refusal(&at, file, error);

    stack_error_free(error);
    stack_config_free(config);
    stack__redactor_free(&at.secrets);
    stack__buffer_free(&at.path);
    stack__buffer_free(&at.key);
    job_free(&at.job);
}
