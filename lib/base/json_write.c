#include "base/json.h"

#include "base/utf8.h"

#include <string.h>

static void write_escape(stack__buffer *out, char byte)
{
    static const char meanings[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *known = byte ? strchr(meanings, byte) : NULL;
    if (known)
        stack__buffer_append(out, (const char[]){'\\', letters[known - meanings]}, 2);
    else if ((unsigned char)byte < ' ')
        stack__buffer_format(out, "\\u%04x", (unsigned)byte);
    else
        stack__buffer_string(out, STACK__UTF8_REPLACEMENT);
}

bool stack__json_write_string(stack__buffer *out, const char *text, size_t length)
{
    stack__buffer_byte(out, '"');
    size_t written = 0;
    for (size_t at = 0; at < length;) {
        bool special = (unsigned char)text[at] < ' ' || text[at] == '"' || text[at] == '\\';
        size_t size = special ? 0 : stack__utf8_sequence(text + at, length - at);
        at += size;
        if (size)
            continue;
        stack__buffer_append(out, text + written, at - written);
        write_escape(out, text[at++]);
        written = at;
    }
    if (written < length)
        stack__buffer_append(out, text + written, length - written);
    return stack__buffer_byte(out, '"');
}

static void start_line(stack__buffer *out, unsigned indent, unsigned depth)
{
    if (indent)
        stack__buffer_format(out, "\n%*s", (int)(indent * depth), "");
}

static const char *string_end(const char *at)
{
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

/* One pass over the text, so that the cost does not grow with depth. */
bool stack__json_write(stack__buffer *out, stack__json value, unsigned indent)
{
    if (value.kind == STACK__JSON_ABSENT)
        return stack__buffer_string(out, "null");
    unsigned depth = 0;
    char previous = '\0';
    for (const char *at = value.text, *next; at < value.text + value.length; at = next) {
        next = *at == '"' ? string_end(at) : at + 1;
        if ((unsigned char)*at <= ' ')
            continue;
        bool opened = previous == '{' || previous == '[';
        bool closing = *at == '}' || *at == ']';
        depth = depth + opened - closing;
        if (opened != closing || previous == ',')
            start_line(out, indent, depth);
        else if (previous == ':' && indent)
            stack__buffer_byte(out, ' ');
        stack__buffer_append(out, at, (size_t)(next - at));
        previous = *at;
    }
    return !out->failed;
}
