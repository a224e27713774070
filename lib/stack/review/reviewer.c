/* Running the passes of a review, and keeping the rows that they find. */
#include "stack/review/review.h"

#include <stdlib.h>

enum {
    MAX_STEPS = 1000000000, /* A few seconds of ranking. */
    MAX_WORDING_STEPS = 50000000,
    MAX_ROWS = 1000000,
    MAX_TEXT_MIB = 256
};

bool stack__review_has_failed(const stack__reviewer *self)
{
    return self->failure.status != STACK_OK || self->review->arena.failed ||
           self->review->rows.failed || self->scratch.failed || self->path.failed ||
           self->iam.lasting.failed || self->iam.search.failed || self->iam.lacked_memory;
}

void stack__review_wipe_scratch(stack__reviewer *self)
{
    self->review->arena.failed |= self->scratch.failed;
    stack__arena_free(&self->scratch);
}

const char *stack__review_format(stack__reviewer *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = stack__arena_vformat(&self->review->arena, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

void stack__review_note(stack__reviewer *self, const char *sentence)
{
    stack_review *review = self->review;
    for (size_t i = 0; i < review->note_count; i++)
        if (strcmp(review->notes[i], sentence) == 0)
            return;
    if (review->note_count < STACK__MAX_NOTES)
        review->notes[review->note_count++] = sentence;
}

/* ---- Keys that have been reviewed ---- */

static bool ends_with_step(const char *path, stack__text key)
{
    size_t length = strlen(path);
    if (length >= key.length + strlen("[\"\"]") && stack__text_has_suffix(path, "\"]")) {
        const char *step = path + length - strlen("\"]") - key.length;
        return memcmp(step - 2, "[\"", 2) == 0 && memcmp(step, key.data, key.length) == 0;
    }
    return length > key.length && path[length - key.length - 1] == '.' &&
           memcmp(path + length - key.length, key.data, key.length) == 0;
}

static bool names_any(stack__texts keys, const char *path, const char *alias)
{
    for (size_t i = 0; i < keys.count; i++)
        if (strcmp(keys.items[i].data, path) == 0 || ends_with_step(path, keys.items[i]) ||
            (alias && strcmp(keys.items[i].data, alias) == 0))
            return true;
    return false;
}

bool stack__review_ignores(const stack__reviewer *self, const char *path, const char *alias)
{
    return names_any(self->options->ignored_keys, path, alias) ||
           (self->ceiling && names_any(self->ceiling->ignored_keys, path, alias));
}

/* ---- Rows ---- */

/* Rows in a row have much in common, so `earlier` is used again if it is the same. */
static stack__text keep(stack__reviewer *self, stack__text text, stack__text earlier)
{
    if (!text.data)
        return text;
    if (earlier.data && stack__text_order(text, earlier) == 0)
        return earlier;
    text.data = stack__arena_copy(&self->review->arena, text.data, text.length);
    return text.data ? text : (stack__text){"", 0};
}

static stack__wording *keep_wording(stack__reviewer *self, const stack__wording *wording,
                                    const stack__wording *earlier)
{
    stack__wording *copy = stack__arena_alloc(&self->review->arena, sizeof *copy);
    if (!copy)
        return NULL;
    const stack__wording last = earlier ? *earlier : (stack__wording){0};
    *copy = (stack__wording){wording->verb, keep(self, wording->item, last.item),
                             keep(self, wording->target, last.target),
                             keep(self, wording->qualifier, last.qualifier)};
    return copy;
}

/* Turns a change from nothing into what is held. False if a list has no place for it. */
static bool make_listed(const stack__reviewer *self, stack__row *row)
{
    if (!stack__row_is_access(row))
        return false;
    bool is_over =
        self->ceiling && stack__effect_needs_approval(row->effect) && !row->is_within_ceiling;
    row->effect = is_over ? STACK__EFFECT_OVER : STACK__EFFECT_HELD;
    return is_over || !self->review->compares;
}

void stack__review_add(stack__reviewer *self, stack__row row)
{
    stack_review *review = self->review;
    if (stack__review_has_failed(self) || (self->is_listing && !make_listed(self, &row)))
        return;
    size_t count = stack_review_count(review);
    stack__text path = stack__text_from(row.path ? row.path : stack__buffer_text(&self->path));
    self->text_size += path.length + row.before.length + row.after.length;
    if (count == MAX_ROWS || self->text_size >> 20 >= MAX_TEXT_MIB) {
        stack__failure_set(&self->failure, STACK_ERROR_LIMIT, NULL,
                           "There are more than %d changes or %d MiB of them, which is the limit. "
                           "Check that the two sides are of the same app.",
                           MAX_ROWS, MAX_TEXT_MIB);
        return;
    }
    const stack__row last =
        count ? stack__review_rows(review)[count - 1] : (stack__row){.path = ""};
    row.path = keep(self, path, stack__text_from(last.path)).data;
    row.role = self->role;
    row.before = keep(self, row.before, last.before);
    row.after = keep(self, row.after, last.after);
    if (row.wording)
        row.wording = keep_wording(self, row.wording, last.wording);
    row.position = (uint32_t)count;
    stack__buffer_append(&review->rows, &row, sizeof row);
    review->effects[row.effect]++;
}

void stack__review_add_item(stack__reviewer *self, stack__row row, size_t side, stack__text item)
{
    row.action = side == STACK__NEW ? "added" : "removed";
    if (side == STACK__NEW)
        row.after = item;
    else
        row.before = item;
    stack__review_add(self, row);
}

static int compare_rows(const void *left, const void *right)
{
    const stack__row *a = left, *b = right;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    if (a->effect != b->effect)
        return a->effect < b->effect ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

/* ---- The whole ---- */

static void run_passes(stack__reviewer *self, const stack__review_plan *plan)
{
    stack_review *review = self->review;
    review->compares = plan->compares;
    review->has_ceiling = self->options->ceiling.data != NULL;
    if (review->compares)
        plan->pass(self, plan->context);
    if (stack__review_has_failed(self) || (review->compares && !review->has_ceiling))
        return;
    stack__ceiling ceiling;
    if (review->has_ceiling && stack__ceiling_read(&self->iam, &ceiling, self->options->ceiling,
                                                   &self->failure) != STACK_OK)
        return;
    self->ceiling = review->has_ceiling ? &ceiling : NULL;
    self->is_listing = true;
    plan->pass(self, plan->context);
    self->ceiling = NULL;
}

static void finish(stack__reviewer *self, const stack__review_plan *plan)
{
    if (self->iam.steps == 0)
        stack__review_note(self, "There was too much to rank, so some of what counts as new access "
                                 "may not be.");
    size_t count = stack_review_count(self->review);
    if (count == 0 || stack__review_has_failed(self))
        return;
    stack__review_hide_secrets(self, plan);
    qsort(stack__review_rows(self->review), count, sizeof(stack__row), compare_rows);
}

stack_status stack__review_run(stack_review **review, const stack__review_plan *plan,
                               stack__failure *failure)
{
    static const stack_review_options defaults;
    stack__reviewer self = {.options = plan->options ? plan->options : &defaults,
                            .iam.steps = MAX_STEPS,
                            .wording_steps = MAX_WORDING_STEPS};
    *review = NULL;
    if (stack__review_options_check(self.options, failure) != STACK_OK)
        return failure->status;
    self.review = calloc(1, sizeof *self.review);
    if (!self.review)
        return stack__failure_no_memory(failure);

    run_passes(&self, plan);
    finish(&self, plan);
    if (self.failure.status == STACK_OK && stack__review_has_failed(&self))
        stack__failure_no_memory(&self.failure);
    *failure = self.failure;
    if (failure->status == STACK_OK)
        *review = self.review;
    else
        stack_review_free(self.review);
    stack__arena_free(&self.scratch);
    stack__arena_free(&self.iam.lasting);
    stack__arena_free(&self.iam.search);
    stack__buffer_free(&self.path);
    return failure->status;
}
