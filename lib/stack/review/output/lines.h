/* What the formats share. */
#ifndef STACK_REVIEW_OUTPUT_LINES_H
#define STACK_REVIEW_OUTPUT_LINES_H

#include "stack/review/output/output.h"

/* ---- groups.c ---- */

/* The rows of one item, one for each of its targets. */
typedef struct stack__row_run {
    const stack__row *const *rows;
    size_t count;
} stack__row_run;

/* Rows that read as one: each of some items on each of some targets. */
typedef struct stack__row_group {
    const stack__row *first;
    const stack__row_run *runs;
    size_t count;
    const stack__row *worst_of_role; /* It decides where the role stands. */
} stack__row_group;

typedef struct stack__row_groups {
    stack__row_group *items;
    size_t count;
} stack__row_groups;

/* By role, the worst first; then the changes that are not to access. */
stack__row_groups stack__review_group(stack__arena *arena, const stack_review *review);

/* The rows of the other sections share two headings, so each of them names its own path. */
static inline bool stack__row_has_own_heading(const stack__row *row)
{
    return row->section == STACK__SECTION_ACCESS;
}

static inline const char *stack__row_place(const stack__row *row)
{
    return row->role ? row->role : row->path;
}

/* ---- words.c ---- */

typedef struct stack__line {
    stack__buffer *out;
    bool is_markdown;
    size_t limit; /* Past so many bytes of one list or value, the rest is left out; 0 for none. */
} stack__line;

/* A name or a value, such that it can be neither mistaken for more nor missed. */
void stack__write_name(stack__line line, stack__text name);
/* The effect, or for a row that is not about access, the section. */
stack__text stack__row_label(const stack__row *row);
/* Such as "permission added". */
void stack__write_change(stack__buffer *out, const stack__row *row);
void stack__write_details(stack__line line, const stack__row_group *group);
/* Nothing if the row has none, or it would only repeat the row. */
void stack__write_example(stack__line line, const stack__row *row);
/* The verdict, in a sentence or two. */
void stack__write_summary(stack__buffer *out, const stack_review *review);

/* Passes on what has been written, if there is much of it or `is_last`. */
void stack__output_flush(stack__review_output *out, bool is_last);

/* ---- table.c, markdown.c and json.c ---- */

void stack__write_table(stack__review_output *out, const stack_review *review);
void stack__write_markdown(stack__review_output *out, const stack_review *review);
void stack__write_json(stack__review_output *out, const stack_review *review);

#endif
