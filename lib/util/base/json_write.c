#include "util/base/json_lex.h"
#include "util/base/utf8.h"

static void write_escape(stack__buffer *out, char byte)
{
    static const char characters[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *known = byte ? strchr(characters, byte) : NULL;
    if (known)
        stack__buffer_append(out, (const char[]){'\\', letters[known - characters]}, 2);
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

/* One pass over the text, so that the cost does not grow with depth. */
bool stack__json_write(stack__buffer *out, stack__json value, unsigned indent)
{
    if (value.kind == STACK__JSON_ABSENT)
        return stack__buffer_string(out, "null");
    unsigned depth = 0;
    char previous = '\0';
    for (const char *at = value.text, *next; at < value.text + value.length; at = next) {
        next = *at == '"' ? stack__json_skip_string(at, value.text + value.length) : at + 1;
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

bool stack__json_append_printable(stack__buffer *out, const char *json, size_t length)
{
    size_t written = 0;
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t code = (unsigned char)json[at];
        size = code < 0x80 ? 1 : stack__utf8_decode(&code, json + at, length - at);
        /* JSON has a raw C0 control only as white space. */
        if (code < 0x7F || (code != 0xFFFD && !stack__utf8_steers_terminal(code)))
            continue;
        stack__buffer_append(out, json + written, at - written);
        if (code == 0xFFFD)
            stack__buffer_string(out, STACK__UTF8_REPLACEMENT);
        else
            stack__buffer_format(out, "\\u%04x", (unsigned)code);
        written = at + size;
    }
    if (written < length)
        stack__buffer_append(out, json + written, length - written);
    return !out->failed;
}

/* No whole value ends in one of these. */
static void separate(stack__buffer *out)
{
    if (out->length && !strchr("{[:", out->data[out->length - 1]))
        stack__buffer_byte(out, ',');
}

bool stack__json_emit(stack__buffer *out, const char *format, ...)
{
    separate(out);
    va_list arguments;
    va_start(arguments, format);
    stack__buffer_vformat(out, format, arguments);
    va_end(arguments);
    return !out->failed;
}

bool stack__json_emit_string(stack__buffer *out, const char *text, size_t length)
{
    separate(out);
    return stack__json_write_string(out, text, length);
}

bool stack__json_emit_key(stack__buffer *out, const char *name, size_t length)
{
    return stack__json_emit_string(out, name, length) && stack__buffer_byte(out, ':');
}

bool stack__json_emit_text(stack__buffer *out, const char *name, const char *text)
{
    return !text || (stack__json_emit_key(out, name, strlen(name)) &&
                     stack__json_emit_string(out, text, strlen(text)));
}

bool stack__json_emit_copy(stack__buffer *out, stack__json key, stack__json value)
{
    separate(out);
    if (key.kind != STACK__JSON_ABSENT && stack__buffer_append(out, key.text, key.length))
        stack__buffer_byte(out, ':');
    return stack__buffer_append(out, value.text, value.length);
}
