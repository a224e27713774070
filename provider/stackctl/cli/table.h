/* Text in aligned columns. Start with a zeroed struct and set `columns`. */
#ifndef STACKCTL_CLI_TABLE_H
#define STACKCTL_CLI_TABLE_H

#include "base/buffer.h"

enum {
    TABLE_MAX_COLUMNS = 8
};

typedef struct table {
    size_t columns, count;
    size_t widths[TABLE_MAX_COLUMNS];
    stack__buffer cells; /* Each ends in a NUL. */
} table;

/* Adds the next cell, row by row. Control characters in it are made harmless. */
void table_cell(table *rows, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes to stdout and frees. Returns the exit status. */
int table_print(table *rows);

#endif
