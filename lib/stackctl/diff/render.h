/* A comparison as text. */
#ifndef STACK_STACKCTL_DIFF_RENDER_H
#define STACK_STACKCTL_DIFF_RENDER_H

#include "stackctl/diff/diff.h"

/* The columns of the table for access, and of the one for the other sections. */
#define DIFF_ACCESS_HEADINGS "ACCESS WHERE CHANGE DETAILS"
#define DIFF_OTHER_HEADINGS "SECTION WHERE CHANGE DETAILS"
enum {
    DIFF_COLUMNS = 4
};

/* Appends one cell of a change's row, as plain text on one line. */
void diff_cell(stack__buffer *out, const diff_change *change, size_t column);

/* The verdict, in a sentence or two. */
const char *diff_summary(job_context *job, const config_diff *diff);

stack__text diff_markdown(job_context *job, const config_diff *diff);
/* On one line. */
stack__text diff_json(job_context *job, const config_diff *diff);

#endif
