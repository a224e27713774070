/* A comparison as text. */
#ifndef STACK_STACKCTL_DIFF_RENDER_H
#define STACK_STACKCTL_DIFF_RENDER_H

#include "stackctl/diff/diff.h"

/* The columns of the table for access, and of the one for the other sections. */
#define STACK__DIFF_ACCESS_HEADINGS "ACCESS WHERE CHANGE DETAILS"
#define STACK__DIFF_OTHER_HEADINGS "SECTION WHERE CHANGE DETAILS"
enum {
    STACK__DIFF_COLUMNS = 4
};

/* Appends one cell of a change's row, as plain text on one line. */
void stack__diff_cell(stack__buffer *out, const stack__change *change, size_t column);

/* The verdict, in a sentence or two. */
const char *stack__diff_summary(stack__job *job, const stack__diff *diff);

stack__text stack__diff_markdown(stack__job *job, const stack__diff *diff);
/* On one line. */
stack__text stack__diff_json(stack__job *job, const stack__diff *diff);

#endif
