/* The headers of an answer, from the wire to its lines. */
#include "util/net/transfer.h"

#include <string.h>

enum {
    MAX_HEADER_BYTES = 64 * 1024
};

static bool is_folded(const char *line)
{
    return line[0] == ' ' || line[0] == '\t';
}

size_t stack__transfer_take_header(char *line, size_t size, size_t count, void *context)
{
    stack__buffer *lines = &((stack__transfer_state *)context)->header_lines;
    size_t received = size * count, length = received;
    /* Those of an interim answer, such as 100 or 103, give way to the final one's. */
    if (length >= strlen("HTTP/") && memcmp(line, "HTTP/", strlen("HTTP/")) == 0) {
        stack__buffer_truncate(lines, 0);
    } else if (length > 0 && lines->length + length < MAX_HEADER_BYTES) {
        const char *text = stack__text_trim(line, &length);
        stack__buffer_byte(lines, is_folded(line) ? ' ' : '\n');
        stack__buffer_append(lines, text, length);
    }
    return lines->failed ? 0 : received;
}
