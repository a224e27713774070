#include "stackctl/cli/table.h"

#include "util/base/utf8.h"

#include <stdio.h>
#include <string.h>

static size_t count_characters(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += (*text & 0xC0) != 0x80;
    return count;
}

void table_cell(table *rows, const char *format, ...)
{
    stack__buffer raw = {0};
    va_list arguments;
    va_start(arguments, format);
    stack__buffer_vformat(&raw, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < raw.length; i++)
        if (raw.data[i] == '\n' || raw.data[i] == '\t')
            raw.data[i] = ' ';

    size_t start = rows->cells.length, *widest = &rows->widths[rows->count++ % rows->columns];
    stack__utf8_append_printable(&rows->cells, stack__buffer_text(&raw), raw.length);
    size_t width = count_characters(stack__buffer_text(&rows->cells) + start);
    if (width > *widest && width <= TABLE_MAX_WIDTH)
        *widest = width;
    stack__buffer_byte(&rows->cells, '\0');
    rows->cells.failed |= raw.failed;
    stack__buffer_free(&raw);
}

table table_new(const char *headings)
{
    table rows = {0};
    size_t length;
    for (const char *list = headings; stack__words_next(&list, &length);)
        rows.columns++;
    for (const char *word; (word = stack__words_next(&headings, &length));)
        table_cell(&rows, "%.*s", (int)length, word);
    return rows;
}

bool table_print(job_context *job, table *rows)
{
    const char *cell = job_take(job, &rows->cells).data;
    size_t padding = 0; /* Written only before more text, so that no line ends in spaces. */
    for (size_t i = 0; i < rows->count && !job->arena.failed; i++, cell += strlen(cell) + 1) {
        size_t column = i % rows->columns;
        if (*cell) {
            printf("%*s%s", (int)padding, "", cell);
            padding = 0;
        }
        size_t width = count_characters(cell);
        padding += (width < rows->widths[column] ? rows->widths[column] - width : 0) + 2;
        if (column == rows->columns - 1) {
            putchar('\n');
            padding = 0;
        }
    }
    return !job->arena.failed;
}
