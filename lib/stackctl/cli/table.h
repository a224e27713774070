/* Text in aligned columns.  */
#ifndef STACK_STACKCTL_CLI_TABLE_H
#define STACK_STACKCTL_CLI_TABLE_H

#include "stackctl/common/job.h"

enum {
    TABLE_MAX_COLUMNS = 8,
    TABLE_MAX_WIDTH = 120 /* A longer cell is printed whole, and does not widen its column. */
};

typedef struct table {
    size_t columns, count;
    size_t widths[TABLE_MAX_COLUMNS];
    stack__buffer cells; /* Each ends in a NUL. */
} table;

/* `headings` has a space between them. */
table table_new(const char *headings);

/* Adds the next cell, row by row. Control characters in it are made harmless. */
void table_cell(table *rows, const char *format, ...) STACK__PRINTF(2, 3);

/* Writes to stdout and frees. */
bool table_print(job_context *job, table *rows);

#endif
