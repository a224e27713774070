/* Decoding the strings of a checked document. */
#include "util/base/json_lex.h"
#include "util/base/utf8.h"

#include <stdlib.h>
#include <string.h>

/* Yields a string's decoded bytes a piece at a time, with no allocation. */
typedef struct decoder {
    const char *at, *end;
    const char *piece;
    size_t size;
    char scratch[4];
} decoder;

static decoder start(stack__json string)
{
    if (string.kind != STACK__JSON_STRING)
        return (decoder){0};
    return (decoder){.at = string.text + 1, .end = string.text + string.length - 1};
}

static uint32_t code_unit(const char *escape)
{
    const char digits[] = {escape[2], escape[3], escape[4], escape[5], '\0'};
    return (uint32_t)strtoul(digits, NULL, 16);
}

static char escaped_character(char letter)
{
    static const char characters[128] = {
        ['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};
    return (char)(characters[letter & 0x7F] ? characters[letter & 0x7F] : letter);
}

static uint32_t read_escape(decoder *in)
{
    if (in->at[1] != 'u') {
        in->at += 2;
        return (uint32_t)escaped_character(in->at[-1]);
    }
    uint32_t first = code_unit(in->at);
    in->at += 6;
    if (first < 0xD800 || first > 0xDFFF)
        return first;
    if (first > 0xDBFF || in->at == in->end || in->at[0] != '\\' || in->at[1] != 'u')
        return 0xFFFD;
    uint32_t second = code_unit(in->at);
    if (second < 0xDC00 || second > 0xDFFF)
        return 0xFFFD;
    in->at += 6;
    return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
}

static void yield_character(decoder *in, uint32_t code)
{
    in->piece = in->scratch;
    in->size = stack__utf8_encode(in->scratch, code);
}

static bool next_piece(decoder *in)
{
    if (in->at == in->end)
        return false;
    const char *at = in->at;
    while (at < in->end && *at != '\\') {
        size_t size =
            (unsigned char)*at < 0x80 ? 1 : stack__utf8_sequence(at, (size_t)(in->end - at));
        if (size == 0)
            break;
        at += size;
    }
    if (at > in->at) {
        in->piece = in->at;
        in->size = (size_t)(at - in->at);
        in->at = at;
    } else if (*at == '\\') {
        yield_character(in, read_escape(in));
    } else {
        in->at++;
        yield_character(in, 0xFFFD);
    }
    return true;
}

static bool same_bytes(const char *a, const char *b, size_t length, bool any_case)
{
    return any_case ? stack__text_equal_nocase(a, b, length) : memcmp(a, b, length) == 0;
}

static inline bool matches(stack__json value, const char *text, bool any_case)
{
    if (value.kind != STACK__JSON_STRING)
        return false;
    /* Most keys are plain ASCII, and most differ from the wanted one at their start. */
    const char *at = value.text + 1;
    for (; *at != '"' && *at != '\\' && (unsigned char)*at < 0x80; at++, text++)
        if (*at != *text && !(any_case && stack__ascii_lower(*at) == stack__ascii_lower(*text)))
            return false;
    if (*at == '"')
        return !*text;
    size_t left = strlen(text);
    decoder in = start(value);
    for (in.at = at; next_piece(&in); text += in.size, left -= in.size)
        if (in.size > left || !same_bytes(in.piece, text, in.size, any_case))
            return false;
    return left == 0;
}

bool stack__json_is(stack__json value, const char *text)
{
    return matches(value, text, false);
}

bool stack__json_is_nocase(stack__json value, const char *text)
{
    return matches(value, text, true);
}

bool stack__json_append_decoded(stack__buffer *out, stack__json string)
{
    for (decoder in = start(string); next_piece(&in);)
        stack__buffer_append(out, in.piece, in.size);
    return !out->failed;
}

/* In place, which works since no escape is shorter than what it stands for. Returns the length. */
static size_t unescape(char *text, size_t length)
{
    char *out = memchr(text, '\\', length);
    if (!out)
        return length;
    for (decoder in = {.at = out, .end = text + length}; in.at < in.end;) {
        if (*in.at != '\\') {
            *out++ = *in.at++;
        } else if (in.at[1] != 'u') {
            *out++ = escaped_character(in.at[1]);
            in.at += 2;
        } else {
            out += stack__utf8_encode(out, read_escape(&in));
        }
    }
    *out = '\0';
    return (size_t)(out - text);
}

char *stack__json_decode(stack__arena *arena, stack__json string, size_t *length)
{
    size_t size = string.kind == STACK__JSON_STRING ? string.length - 2 : 0;
    const char *inside = size ? string.text + 1 : "";
    char *text;
    if (string.verbatim) {
        text = stack__arena_copy(arena, inside, size);
    } else if (stack__utf8_valid(inside, size)) {
        if ((text = stack__arena_copy(arena, inside, size)))
            size = unescape(text, size);
    } else {
        stack__buffer mended = {0};
        arena->failed |= !stack__json_append_decoded(&mended, string);
        size = mended.length;
        text = mended.failed ? NULL : stack__arena_copy(arena, mended.data, size);
        stack__buffer_free(&mended);
    }
    if (length)
        *length = text ? size : 0;
    return text;
}
