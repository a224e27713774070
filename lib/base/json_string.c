/* Decoding the strings of a checked document. */
#include "base/json.h"

#include "base/utf8.h"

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

static uint32_t read_escape(decoder *in)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (in->at[1] != 'u') {
        in->at += 2;
        return (uint32_t)meanings[strchr(letters, in->at[-1]) - letters];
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

static bool matches(stack__json value, const char *text,
                    int (*compare)(const char *, const char *, size_t))
{
    size_t left = strlen(text);
    for (decoder in = start(value); next_piece(&in); text += in.size, left -= in.size)
        if (in.size > left || compare(in.piece, text, in.size) != 0)
            return false;
    return value.kind == STACK__JSON_STRING && left == 0;
}

static int compare_nocase(const char *a, const char *b, size_t length)
{
    /* Not strncasecmp, which follows the host program's locale. */
    for (size_t i = 0; i < length; i++) {
        int folded = a[i] | 0x20;
        if (a[i] != b[i] && !(folded >= 'a' && folded <= 'z' && folded == (b[i] | 0x20)))
            return 1;
    }
    return 0;
}

bool stack__json_is(stack__json value, const char *text)
{
    return matches(value, text, strncmp);
}

bool stack__json_is_nocase(stack__json value, const char *text)
{
    return matches(value, text, compare_nocase);
}

bool stack__json_append_decoded(stack__buffer *out, stack__json string)
{
    for (decoder in = start(string); next_piece(&in);)
        stack__buffer_append(out, in.piece, in.size);
    return !out->failed;
}

char *stack__json_decode(stack__arena *arena, stack__json string, size_t *length)
{
    size_t total = 0;
    for (decoder in = start(string); next_piece(&in);)
        total += in.size;
    char *text = stack__arena_text(arena, total);
    if (length)
        *length = text ? total : 0;
    if (!text)
        return NULL;
    char *out = text;
    for (decoder in = start(string); next_piece(&in); out += in.size)
        memcpy(out, in.piece, in.size);
    return text;
}
