#include "stackctl/common/unknown_keys.h"

#include "stack/config/redact.h"
#include "stackctl/common/config.h"

#include <stdint.h>
#include <string.h>

enum {
    MAX_COMPARED_LENGTH = 64,
    MAX_PATH_LENGTH = 300
};

typedef struct listing {
    job_context *job;
    string_list *lines;
    stack__text json;
    const stack_config *config;
    stack__redactor secrets;
    size_t count;
} listing;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest insertions, deletions and substitutions that make `name` of the start of `key`. */
static size_t edit_distance(const char *key, const char *name)
{
    size_t length = least(strlen(key), MAX_COMPARED_LENGTH), row[MAX_COMPARED_LENGTH + 1];
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *name; name++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t substituted = diagonal + (stack__ascii_lower(key[i - 1]) != *name);
            diagonal = row[i];
            row[i] = least(substituted, least(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

static const char *nearest_name(const stack_field *object, const char *key)
{
    const char *nearest = "";
    size_t shortest = SIZE_MAX;
    const stack_field *member;
    for (size_t i = 0; (member = stack_field_member(object, i)); i++) {
        /* A member is read under either name. */
        const char *names[] = {stack_field_wire_name(member), stack_field_name(member)};
        for (size_t next = 0; next < STACK__COUNT(names); next++) {
            size_t distance = edit_distance(key, names[next]);
            if (distance < shortest) {
                shortest = distance;
                nearest = names[next];
            }
        }
    }
    return nearest;
}

static bool add_key(void *context, const char *path, const char *key, const stack_field *object,
                    const char *json, size_t length)
{
    (void)json, (void)length;
    listing *found = context;
    job_context *job = found->job;
    if (++found->count > MAX_LISTED_KEYS)
        return true;
    if (found->count == 1)
        config_gather_secrets(&found->secrets, found->config, found->json);
    path = stack__redactor_apply(&found->secrets, stack__text_from(path), STACK__USE_TEXT).data;
    size_t shown = stack__text_length_within(path, MAX_PATH_LENGTH);
    return strings_add(job, found->lines,
                       job_format(job, "unknown key %s%s; the nearest known name is %s",
                                  job_printable(job, path, shown), path[shown] ? "..." : "",
                                  nearest_name(object, key)));
}

bool list_unknown_keys(job_context *job, string_list *lines, stack__text json,
                       const stack_config *config)
{
    *lines = (string_list){0};
    listing found = {job, lines, json, config, .secrets.placeholder = STACK_WITHHELD};
    stack_error *error = NULL;
    bool ok =
        stack_config_unknown_keys(json.data, json.length, add_key, &found, &error) == STACK_OK ||
        JOB_FAIL(job, "%s", stack_error_message(error));
    stack_error_free(error);
    ok &= config_finish_redacting(job, &found.secrets);
    if (found.count > MAX_LISTED_KEYS)
        strings_add(job, lines, job_format(job, "%zu unknown keys in all", found.count));
    return ok && !job->arena.failed;
}
