/* A review for a terminal: a heading for each role, and under it a line for each group of rows. */
#include "stack/review/output/lines.h"
#include "util/base/utf8.h"

#define BOLD "\033[1m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define DIM "\033[2m"
#define PLAIN "\033[0m"

enum {
    MARGIN = 2,
    LABEL_WIDTH = 9,
    INDENT = MARGIN + LABEL_WIDTH,
    NARROWEST = 24,
    FIRST_WIDE = 0x1100 /* No character before this one takes two columns. */
};

typedef struct page {
    stack__review_output *out;
    size_t width;
    stack__buffer words; /* What is yet to be wrapped. */
} page;

/* How many bytes go on a line with so many columns. It breaks at a space if it can. */
static size_t fitting_length(stack__text text, size_t columns)
{
    size_t at = 0, last_space = 0;
    for (size_t used = 0, size; at < text.length; at += size) {
        uint32_t code;
        size = stack__utf8_decode(&code, text.data + at, text.length - at);
        last_space = code == ' ' ? at : last_space;
        used += code < FIRST_WIDE ? 1 : 2;
        if (used > columns)
            return last_space ? last_space : at;
    }
    return at;
}

/* Writes the words from the column in hand on, with no final newline. `colour` may be NULL. */
static void wrap(page *self, size_t indent, const char *colour)
{
    stack__buffer *text = &self->out->text;
    stack__text rest = {stack__buffer_text(&self->words), self->words.length};
    bool is_coloured = colour && self->out->has_colour;
    for (bool is_first = true; rest.length; is_first = false) {
        size_t length = self->width ? fitting_length(rest, self->width - indent) : rest.length;
        if (!is_first)
            stack__buffer_format(text, "\n%*s", (int)indent, "");
        stack__buffer_string(text, is_coloured ? colour : "");
        stack__buffer_append(text, rest.data, length);
        stack__buffer_string(text, is_coloured ? PLAIN : "");
        length += length < rest.length && rest.data[length] == ' ';
        rest = (stack__text){rest.data + length, rest.length - length};
    }
    text->failed |= self->words.failed;
    stack__buffer_truncate(&self->words, 0);
}

static void write_paragraph(page *self, const char *colour)
{
    wrap(self, 0, colour);
    stack__buffer_byte(&self->out->text, '\n');
}

static void write_label(page *self, const stack__row *row)
{
    static const char *const colours[STACK__EFFECT_COUNT] = {[STACK__EFFECT_CHANGED] = YELLOW,
                                                             [STACK__EFFECT_GAINED] = RED,
                                                             [STACK__EFFECT_OVER] = RED,
                                                             [STACK__EFFECT_LOST] = GREEN};
    stack__text label = stack__row_label(row);
    stack__buffer_format(&self->out->text, "%*s", MARGIN, "");
    stack__buffer_append(&self->words, label.data, label.length);
    wrap(self, MARGIN, colours[row->effect]);
    stack__buffer_format(&self->out->text, "%*s", (int)(LABEL_WIDTH - label.length), "");
}

static void write_group(page *self, const stack__row_group *group)
{
    const stack__row *row = group->first;
    const stack__line line = {.out = &self->words};
    write_label(self, row);
    if (row->risk)
        stack__buffer_format(line.out, "[%s] ",
                             stack__row_part(row, stack__text_from("risk")).data);
    if (!stack__row_has_own_heading(row)) {
        stack__write_name(line, stack__text_from(row->path));
        stack__buffer_string(line.out, ": ");
    }
    stack__write_change(line.out, row);
    if (row->before.data || row->after.data || row->remark)
        stack__buffer_string(line.out, row->before.data || row->after.data ? ": " : " ");
    stack__write_details(line, group);
    wrap(self, INDENT, row->risk ? BOLD : NULL);

    stack__write_example(line, row);
    if (self->words.length && self->width)
        stack__buffer_format(&self->out->text, "\n%*s", INDENT, "");
    else if (self->words.length)
        stack__buffer_string(&self->out->text, "; ");
    wrap(self, INDENT, DIM);
    stack__buffer_byte(&self->out->text, '\n');
}

static void write_heading(page *self, const stack__row *row)
{
    if (stack__row_has_own_heading(row))
        stack__write_name((stack__line){.out = &self->words},
                          stack__text_from(stack__row_place(row)));
    else if (stack__row_is_access(row))
        stack__buffer_string(&self->words, "What runs with access");
    else
        stack__buffer_string(&self->words, "Other changes");
    write_paragraph(self, BOLD);
}

void stack__write_table(stack__review_output *out, const stack_review *review)
{
    page self = {out, out->width && out->width < NARROWEST ? NARROWEST : out->width, {0}};
    stack__arena arena = {0};
    stack__row_groups groups = stack__review_group(&arena, review);
    out->text.failed |= arena.failed;
    for (size_t i = 0; i < groups.count; i++) {
        const stack__row_group *group = &groups.items[i];
        if (i == 0 || group[-1].worst_of_role != group->worst_of_role)
            write_heading(&self, group->first);
        write_group(&self, group);
        if (i + 1 == groups.count || group[1].worst_of_role != group->worst_of_role)
            stack__buffer_byte(&out->text, '\n');
        stack__output_flush(out, false);
    }
    stack__write_summary(&self.words, review);
    write_paragraph(&self, BOLD);
    for (size_t i = 0; i < review->note_count; i++) {
        stack__buffer_string(&self.words, review->notes[i]);
        write_paragraph(&self, NULL);
    }
    stack__buffer_free(&self.words);
    stack__arena_free(&arena);
}
