#include "util/base/encoding.h"

#include "util/base/text.h"
#include "util/base/utf8.h"

#include <stdio.h>
#include <string.h>

static uint32_t unit_at(const unsigned char *bytes, bool big_endian)
{
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

/* iconv would do this, but a static executable cannot load its converters. */
static bool decode_utf16(stack__buffer *out, const stack__buffer *text, bool big_endian)
{
    const unsigned char *bytes = (const unsigned char *)text->data;
    for (size_t i = 0; i + 1 < text->length; i += 2) {
        uint32_t code = unit_at(bytes + i, big_endian);
        if (code >= 0xD800 && code < 0xE000) {
            i += 2;
            uint32_t low = i + 1 < text->length ? unit_at(bytes + i, big_endian) : 0;
            if (code >= 0xDC00 || low < 0xDC00 || low >= 0xE000)
                return false;
            code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
        }
        char encoded[4];
        stack__buffer_append(out, encoded, stack__utf8_encode(encoded, code));
    }
    return text->length % 2 == 0;
}

static bool refuse(stack__encoding_error *error, const char *what, const char *text, size_t offset)
{
    snprintf(error->reason, sizeof error->reason, "%s (line %zu); save it as UTF-8", what,
             stack__text_line_number(text, text + offset));
    return false;
}

static bool check_utf8(const stack__buffer *text, stack__encoding_error *error)
{
    const char *bytes = stack__buffer_text(text);
    size_t good = stack__utf8_span(bytes, strlen(bytes));
    return good == text->length || refuse(error, "not UTF-8 text", bytes, good);
}

static bool replace_utf16(stack__buffer *text, bool big_endian, stack__encoding_error *error)
{
    stack__buffer decoded = {0};
    bool usable = decode_utf16(&decoded, text, big_endian)
                      ? check_utf8(&decoded, error)
                      : refuse(error, "UTF-16 that is cut off or damaged",
                               stack__buffer_text(&decoded), decoded.length);
    if (usable && !decoded.failed) {
        stack__buffer_free(text);
        *text = decoded;
        return true;
    }
    text->failed |= decoded.failed;
    stack__buffer_free(&decoded);
    return false;
}

bool stack__text_decode(stack__buffer *text, stack__encoding_error *error)
{
    *error = (stack__encoding_error){"too large for the memory"};
    const char *start = text->length >= 2 ? text->data : "  ";
    /* Without a mark, UTF-16 shows in the NUL beside the first character. */
    bool big_endian = !memcmp(start, "\xFE\xFF", 2) || (!start[0] && start[1]);
    bool little_endian = !memcmp(start, "\xFF\xFE", 2) || (start[0] && !start[1]);
    if (big_endian || little_endian ? !replace_utf16(text, big_endian, error)
                                    : !check_utf8(text, error))
        return false;
    stack__buffer_drop_front(text, stack__text_bom_length(text->data, text->length));
    return true;
}
