/* Taking secrets out of the rows. The vendor writes a secret's default, so it could make one of any
 * text that it wants hidden. Actions and the names of roles therefore stay, and an access row that
 * loses anything else says so. */
#include "stack/config/redact.h"
#include "stack/review/review.h"

typedef struct editor {
    stack__reviewer *reviewer;
    stack__redactor secrets;
    bool is_hiding; /* Before that, it only tells the redactor what text will come. */
    bool has_hidden;
} editor;

static void edit(editor *self, stack__text *text, size_t verbatim, stack__text_use use)
{
    if (!text->data || verbatim >= text->length)
        return;
    stack__text rest = {text->data + verbatim, text->length - verbatim};
    if (!self->is_hiding) {
        stack__redactor_expect(&self->secrets, rest);
        /* A policy's rule is shown decoded, so its URLs may not be spelled as in the config. */
        stack__redactor_add_from_urls(&self->secrets, rest);
        return;
    }
    stack__text safe = stack__redactor_apply(&self->secrets, rest, use);
    if (safe.data == rest.data)
        return;
    stack__buffer whole = {0};
    stack__buffer_append(&whole, text->data, verbatim);
    stack__buffer_append(&whole, safe.data, safe.length);
    *text = stack__arena_take(&self->reviewer->review->arena, &whole);
    self->has_hidden = true;
}

static void edit_example(editor *self, stack__example *example)
{
    for (size_t i = 0; i < example->count; i++) {
        stack__example_part *part = &example->parts[i];
        if (part->dimension.axis == STACK__AXIS_ACTION)
            continue;
        edit(self, &part->dimension.key, 0, STACK__USE_TEXT);
        edit(self, &part->value, 0, STACK__USE_TEXT);
    }
    /* What is left would be no request, and its wildcards may have bent a secret out of shape. */
    if (self->has_hidden)
        *example = (stack__example){0};
}

static void edit_row(editor *self, stack__row *row)
{
    self->has_hidden = false;
    stack__text path = stack__text_from(row->path);
    bool is_access = row->section == STACK__SECTION_ACCESS;
    if (!row->role)
        edit(self, &path, 0, is_access ? STACK__USE_TEXT : STACK__USE_NAME);
    row->path = path.data;
    stack__text_use use =
        row->section == STACK__SECTION_SECRETS ? STACK__USE_NAME : STACK__USE_PARAMETER;
    edit(self, &row->before, row->verbatim, use);
    edit(self, &row->after, row->verbatim, use);
    if (row->wording) {
        edit(self, &row->wording->target, 0, STACK__USE_TEXT);
        edit(self, &row->wording->qualifier, 0, STACK__USE_TEXT);
    }
    bool has_hidden = self->has_hidden;
    edit_example(self, &row->example);
    if (!has_hidden || !stack__row_is_access(row))
        return;
    stack__buffer remark = {0};
    if (row->remark)
        stack__buffer_format(&remark, "%s; ", row->remark);
    stack__buffer_string(&remark, "text that matches a secret is hidden");
    row->remark = stack__arena_take(&self->reviewer->review->arena, &remark).data;
}

void stack__review_hide_secrets(stack__reviewer *self, const stack__review_plan *plan)
{
    stack__row *rows = stack__review_rows(self->review);
    size_t count = stack_review_count(self->review);
    /* Every input may be a secret, while few of them are in the little that is shown. */
    editor edits = {self, .secrets.placeholder = STACK__HIDDEN};
    for (size_t i = 0; i < count; i++)
        edit_row(&edits, &rows[i]);
    plan->add_secrets(&edits.secrets, plan->context);
    stack__redactor_sort(&edits.secrets);
    edits.is_hiding = true;
    for (size_t i = 0; i < count; i++)
        edit_row(&edits, &rows[i]);
    stack__redactor_check(&edits.secrets, &self->failure);
    stack__redactor_free(&edits.secrets);
}
