/* utf8proc works in our buffers, and not in its own, so that the text is wiped. */
#include "plugin/value/nfc.h"

#include "util/base/utf8.h"

#include <stdint.h>
#include <utf8proc.h>

enum {
    /* The lead byte of U+0300. Text that is all below it is in NFC. */
    FIRST_MARK_LEAD = 0xCC,
    MAX_MARKS = 30,
    JOINER = 0x34F,
    HANGUL_O_YAE = 0x11A7,
    SURROGATE = 0xD800,
    MAX_PARTS = 4 /* Of one character's canonical decomposition. */
};

static const utf8proc_option_t nfc = UTF8PROC_STABLE | UTF8PROC_COMPOSE;

static bool is_below_marks(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] >= FIRST_MARK_LEAD)
            return false;
    return true;
}

static void append_code(stack__buffer *out, utf8proc_int32_t code)
{
    char bytes[4];
    stack__buffer_append(out, bytes, stack__utf8_encode(bytes, (uint32_t)code));
}

/* Decomposes, and breaks a long run of marks with a joiner as Terraform does (the stream-safe
 * format of Unicode's annex 15). Returns the number of characters. */
static size_t make_stream_safe(stack__buffer *out, const char *text, size_t length)
{
    size_t count = 0, marks = 0;
    for (size_t at = 0; at < length;) {
        uint32_t code;
        utf8proc_int32_t parts[MAX_PARTS];
        at += stack__utf8_decode(&code, text + at, length - at);
        utf8proc_ssize_t part_count =
            utf8proc_decompose_char((utf8proc_int32_t)code, parts, MAX_PARTS, nfc, NULL);
        for (utf8proc_ssize_t i = 0; i < part_count && i < MAX_PARTS; i++) {
            marks = utf8proc_get_property(parts[i])->combining_class ? marks + 1 : 0;
            if (marks > MAX_MARKS) {
                append_code(out, JOINER);
                count++;
                marks = 1;
            }
            append_code(out, parts[i]);
            count++;
        }
    }
    return count;
}

static void replace_code(utf8proc_int32_t *codes, size_t count, utf8proc_int32_t from,
                         utf8proc_int32_t to)
{
    for (size_t i = 0; i < count; i++)
        if (codes[i] == from)
            codes[i] = to;
}

/* Leaves UTF-8 in `codes`, and returns its size. utf8proc 2.8 drops U+11A7 after a Hangul syllable,
 * so a surrogate, which no text holds, stands in for it. */
static size_t compose(utf8proc_int32_t *codes, size_t count)
{
    replace_code(codes, count, HANGUL_O_YAE, SURROGATE);
    utf8proc_ssize_t composed = utf8proc_normalize_utf32(codes, (utf8proc_ssize_t)count, nfc);
    replace_code(codes, (size_t)composed, SURROGATE, HANGUL_O_YAE);
    return (size_t)utf8proc_reencode(codes, composed, 0);
}

stack__text stack__nfc_normalize(stack__arena *arena, const char *text, size_t length)
{
    stack__text result = {text, length};
    if (is_below_marks(text, length))
        return result;

    stack__buffer safe = {0};
    stack__arena scratch = {0};
    size_t count = make_stream_safe(&safe, text, length);
    /* One more, for the NUL that follows the UTF-8 which takes their place. */
    utf8proc_int32_t *codes = stack__arena_array(&scratch, count + 1, sizeof *codes);
    if (safe.failed || !codes) {
        arena->failed = true;
        goto done;
    }

    utf8proc_decompose((const utf8proc_uint8_t *)safe.data, (utf8proc_ssize_t)safe.length, codes,
                       (utf8proc_ssize_t)count, nfc);
    size_t size = compose(codes, count);
    if (stack__text_compare((const char *)codes, size, text, length) == 0)
        goto done;
    const char *copy = stack__arena_copy(arena, (const char *)codes, size);
    if (copy)
        result = (stack__text){copy, size};

done:
    stack__buffer_free(&safe);
    stack__arena_free(&scratch);
    return result;
}
