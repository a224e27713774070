/* The headers of an answer, from the wire to the failure that they belong to. */
#include "stack/http/transfer.h"
#include "util/base/utf8.h"

#include <string.h>

enum {
    MAX_HEADER_BYTES = 64 * 1024,
    MAX_HEADERS = 100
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

/* A cookie is a credential, and one that the call cannot know to hide. */
static bool is_withheld(const char *name, size_t length)
{
    return length == strlen("set-cookie") && stack__text_equal_nocase(name, "set-cookie", length);
}

static void add_header(stack__buffer *out, stack__call *call, const char *line, size_t length)
{
    const char *colon = memchr(line, ':', length);
    size_t name_length = colon ? (size_t)(colon - line) : 0;
    if (name_length == 0 || memchr(line, '\0', name_length) || is_withheld(line, name_length))
        return;
    char value[STACK__EXCERPT_SIZE];
    stack__excerpt_write(value, call, colon + 1, length - name_length - 1);
    stack__buffer_append(out, line, name_length);
    stack__buffer_byte(out, '\0');
    stack__utf8_append_printable(out, value, strlen(value));
    stack__buffer_byte(out, '\0');
}

stack_status stack__http_attribute(stack__call *call, const stack__http_answer *answer)
{
    stack__buffer pairs = {0};
    const char *at = answer->header_lines.data;
    size_t left = answer->header_lines.length;
    for (int count = 0; left > 0 && count < MAX_HEADERS; count++) {
        const char *next = memchr(at + 1, '\n', left - 1);
        size_t length = next ? (size_t)(next - at) : left;
        add_header(&pairs, call, at + 1, length - 1);
        at += length;
        left -= length;
    }
    call->arena.failed |= pairs.failed;
    call->failure.http_status = answer->status;
    stack__failure_keep_headers(&call->failure, &call->arena,
                                (stack__text){pairs.data, pairs.failed ? 0 : pairs.length});
    stack__buffer_free(&pairs);
    return call->failure.status;
}
