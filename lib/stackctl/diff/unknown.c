/* The keys that this release does not know. Any of them may grant access, or hold a secret. */
#include "stackctl/diff/canonical.h"
#include "stackctl/diff/comparison.h"

#include <stdlib.h>
#include <string.h>

typedef struct unknown_key {
    const char *path;
    stack__text json;
} unknown_key;

typedef struct unknown_keys {
    job_context *job;
    string_list ignored;
    unknown_key *items;
    size_t count;
} unknown_keys;

static bool add_key(void *context, const char *path, const char *key, const stack_field *object,
                    const char *json, size_t length)
{
    (void)object;
    unknown_keys *keys = context;
    bool is_null = json[0] == 'n';
    if (is_null || strings_has(&keys->ignored, path) || strings_has(&keys->ignored, key))
        return true;
    unknown_key *items = job_grow(keys->job, keys->items, keys->count, sizeof *items);
    if (!items)
        return false;
    items[keys->count++] = (unknown_key){job_copy(keys->job, path, strlen(path)), {json, length}};
    keys->items = items;
    return true;
}

/* A repeated key keeps the order of the text. */
static int compare_keys(const void *left, const void *right)
{
    const unknown_key *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : (a->json.data > b->json.data) - (a->json.data < b->json.data);
}

static void find_keys(diff_comparison *self, unknown_keys *keys, stack__text json)
{
    stack_error *error = NULL;
    if (stack_config_unknown_keys(json.data, json.length, add_key, keys, &error) != STACK_OK)
        job_fail(self->job, JOB_FAILED, "%s", stack_error_message(error));
    stack_error_free(error);
    if (keys->count)
        qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
}

static bool same_json(job_context *job, stack__text a, stack__text b)
{
    stack__json first, second;
    return stack__text_order(a, b) == 0 ||
           (stack__json_parse(&first, a.data, a.length, NULL) &&
            stack__json_parse(&second, b.data, b.length, NULL) &&
            stack__text_order(canonical_json(job, first, false),
                              canonical_json(job, second, false)) == 0);
}

void compare_unknown_keys(diff_comparison *self, string_list ignored)
{
    unknown_keys old = {.job = &self->scratch, .ignored = ignored}, fresh = old;
    find_keys(self, &old, self->sides[OLD]->json);
    find_keys(self, &fresh, self->sides[NEW]->json);
    size_t count = self->diff->count;
    for (size_t i = 0, j = 0; i < old.count || j < fresh.count;) {
        int order = i == old.count     ? 1
                    : j == fresh.count ? -1
                                       : strcmp(old.items[i].path, fresh.items[j].path);
        if (order != 0 || !same_json(&self->scratch, old.items[i].json, fresh.items[j].json)) {
            stack__buffer_string(&self->path, order < 0 ? old.items[i].path : fresh.items[j].path);
            const char *action = order < 0 ? "removed" : order > 0 ? "added" : "changed";
            record_change(self, (diff_change){.action = action, .kind = "unknown key"});
            stack__buffer_truncate(&self->path, 0);
        }
        i += order <= 0;
        j += order >= 0;
    }
    if (self->diff->count > count)
        strings_add(self->job, &self->diff->notes,
                    "A key that this stackctl does not know may grant access. States and "
                    "printed configs drop such keys, so one may seem added or removed. Use "
                    "a newer stackctl, or review the key and name it with --ignore-key.");
    comparison_wipe_scratch(self);
}
