/* A review for a pull request: the verdict and the worst rows, and the rest folded away. */
#include "stack/review/output/lines.h"

enum {
    /* GitHub takes 65,536 characters. The rest is for the headings and the notes. */
    MAX_ROW_BYTES = 60000,
    MAX_OPEN_ROWS = 10,
    OPEN_LIST_BYTES = 400,
    FOLDED_LIST_BYTES = 2000
};

typedef enum part {
    PART_NEEDS_APPROVAL,
    PART_ACCESS,
    PART_OTHER
} part;

typedef struct page {
    stack__buffer *out;
    stack__row_groups groups;
    size_t left_out;
} page;

static part part_of(const stack__row *row)
{
    if (stack__effect_needs_approval(row->effect))
        return PART_NEEDS_APPROVAL;
    return stack__row_is_access(row) ? PART_ACCESS : PART_OTHER;
}

static void write_row(stack__line line, const stack__row_group *group, bool with_example)
{
    const stack__row *row = group->first;
    stack__buffer_format(line.out, "| %s", stack__row_label(row).data);
    if (row->risk)
        stack__buffer_format(line.out, ", **%s**",
                             stack__row_part(row, stack__text_from("risk")).data);
    stack__buffer_string(line.out, " | ");
    stack__write_name(line, stack__text_from(stack__row_place(row)));
    stack__buffer_string(line.out, " | ");
    stack__write_change(line.out, row);
    stack__buffer_string(line.out, " | ");
    stack__write_details(line, group);
    size_t length = line.out->length;
    stack__buffer_string(line.out, "<br>");
    if (with_example)
        stack__write_example(line, row);
    if (line.out->length == length + strlen("<br>"))
        stack__buffer_truncate(line.out, length);
    stack__buffer_string(line.out, " |\n");
}

static size_t count_rows(const page *self, part wanted)
{
    size_t count = 0;
    for (size_t i = 0; i < self->groups.count; i++)
        count += part_of(self->groups.items[i].first) == wanted;
    return count;
}

static void write_heading(page *self, part wanted)
{
    stack__buffer_format(self->out, "\n| %s | Where | Change | Details |\n|---|---|---|---|\n",
                         wanted == PART_OTHER ? "Section" : "Access");
}

/* One row of a role must not push another role's administrator out of sight. */
static void write_open_rows(page *self)
{
    const stack__line line = {self->out, true, OPEN_LIST_BYTES};
    size_t shown = 0;
    for (int risk = STACK__RISK_ADMINISTRATOR; risk >= STACK__RISK_NONE; risk--) {
        for (size_t i = 0; i < self->groups.count && shown < MAX_OPEN_ROWS; i++) {
            const stack__row_group *group = &self->groups.items[i];
            if (part_of(group->first) != PART_NEEDS_APPROVAL || (int)group->first->risk != risk)
                continue;
            size_t length = self->out->length;
            if (shown++ == 0)
                write_heading(self, PART_NEEDS_APPROVAL);
            write_row(line, group, false);
            if (self->out->length > MAX_ROW_BYTES / 2)
                stack__buffer_truncate(self->out, length);
        }
    }
}

static void write_fold(page *self, part wanted, const char *title)
{
    size_t count = count_rows(self, wanted);
    if (count == 0)
        return;
    stack__buffer_format(self->out, "\n<details><summary>%s (%zu)</summary>\n", title, count);
    write_heading(self, wanted);
    for (size_t i = 0; i < self->groups.count; i++) {
        if (part_of(self->groups.items[i].first) != wanted)
            continue;
        size_t length = self->out->length;
        if (self->left_out == 0)
            write_row((stack__line){self->out, true, FOLDED_LIST_BYTES}, &self->groups.items[i],
                      true);
        if (self->left_out || self->out->length > MAX_ROW_BYTES) {
            stack__buffer_truncate(self->out, length);
            self->left_out++;
        }
    }
    stack__buffer_string(self->out, "\n</details>\n");
}

void stack__write_markdown(stack__review_output *out, const stack_review *review)
{
    stack__arena arena = {0};
    page self = {&out->text, stack__review_group(&arena, review), 0};
    out->text.failed |= arena.failed;
    stack__buffer_string(self.out, "**");
    stack__write_summary(self.out, review);
    stack__buffer_string(self.out, "**\n");
    write_open_rows(&self);
    write_fold(&self, PART_NEEDS_APPROVAL, "All that needs approval, with examples");
    write_fold(&self, PART_ACCESS,
               review->compares ? "Access that is lost or the same" : "What is held");
    write_fold(&self, PART_OTHER, "Other changes");
    if (self.left_out)
        stack__buffer_format(
            self.out, "\nLeft out to fit a comment: %zu row%s. The table and JSON have them all.\n",
            self.left_out, self.left_out == 1 ? "" : "s");
    for (size_t i = 0; i < review->note_count; i++)
        stack__buffer_format(self.out, "\n%s\n", review->notes[i]);
    stack__arena_free(&arena);
}
