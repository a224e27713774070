/* Keeping the changes that a comparison finds. */
#include "stackctl/diff/comparison.h"

#include <string.h>

enum {
    MAX_CHANGES = 1000000,
    MAX_TEXT_MIB = 256
};

static stack__text copy_of(job_context *job, stack__text text)
{
    if (text.data)
        text.data = job_copy(job, text.data, text.length);
    return job->arena.failed ? (stack__text){0} : text;
}

void record_change(diff_comparison *self, diff_change change)
{
    job_context *job = self->job;
    config_diff *diff = self->diff;
    self->text_size += self->path.length + change.before.length + change.after.length;
    if (diff->count == MAX_CHANGES || self->text_size >> 20 >= MAX_TEXT_MIB)
        job_fail(job, JOB_FAILED,
                 "there are more than %d changes or %d MiB of them, which is the limit; "
                 "check that the two configs are of the same app",
                 MAX_CHANGES, MAX_TEXT_MIB);
    diff_change *changes =
        job_error(job) ? NULL : job_grow(job, diff->changes, diff->count, sizeof change);
    if (!changes)
        return;
    change.path = job_copy(job, stack__buffer_text(&self->path), self->path.length);
    change.role = self->role;
    change.before = copy_of(job, change.before);
    change.after = copy_of(job, change.after);
    changes[diff->count++] = change;
    diff->changes = changes;
    diff->effects[change.effect]++;
}

void record_item(diff_comparison *self, diff_change change, size_t side, stack__text item)
{
    change.action = side == NEW ? "added" : "removed";
    *(side == NEW ? &change.after : &change.before) = item;
    record_change(self, change);
}

void comparison_wipe_scratch(diff_comparison *self)
{
    self->job->arena.failed |= self->scratch.arena.failed || self->path.failed;
    job_free(&self->scratch);
}

bool map_walk_next(map_walk *entries, const stack_value *const maps[2])
{
    stack__text keys[2];
    for (size_t side = OLD; side <= NEW; side++)
        keys[side].data = stack_value_key_at(maps[side], entries->next[side], &keys[side].length);
    if (!keys[OLD].data && !keys[NEW].data)
        return false;
    int order = !keys[OLD].data   ? 1
                : !keys[NEW].data ? -1
                                  : stack__text_order(keys[OLD], keys[NEW]);
    entries->key = keys[order > 0];
    entries->values[OLD] = order <= 0 ? stack_value_at(maps[OLD], entries->next[OLD]++) : NULL;
    entries->values[NEW] = order >= 0 ? stack_value_at(maps[NEW], entries->next[NEW]++) : NULL;
    return true;
}
