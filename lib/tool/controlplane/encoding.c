#include "tool/controlplane/encoding.h"

#include "base/utf8.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

static uint32_t unit_at(const unsigned char *bytes, bool big_endian)
{
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

/* iconv would do this, but a static executable cannot load its converters. */
static int decode_utf16(stack__buffer *out, const stack__buffer *text, bool big_endian)
{
    const unsigned char *bytes = (const unsigned char *)text->data;
    if (text->length % 2)
        return EILSEQ;
    for (size_t i = 0; i < text->length; i += 2) {
        uint32_t code = unit_at(bytes + i, big_endian);
        if (code >= 0xD800 && code < 0xE000) {
            i += 2;
            uint32_t low = i < text->length ? unit_at(bytes + i, big_endian) : 0;
            if (code >= 0xDC00 || low < 0xDC00 || low >= 0xE000)
                return EILSEQ;
            code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
        }
        char encoded[4];
        stack__buffer_append(out, encoded, stack__utf8_encode(encoded, code));
    }
    return out->failed ? ENOMEM : 0;
}

int stack__recode_to_utf8(stack__buffer *text)
{
    if (text->length < 2)
        return 0;
    /* Without a mark, UTF-16 shows in the NUL beside the first character, which is ASCII. */
    bool big_endian = memcmp(text->data, "\xFE\xFF", 2) == 0 || (!text->data[0] && text->data[1]);
    if (big_endian || memcmp(text->data, "\xFF\xFE", 2) == 0 || (text->data[0] && !text->data[1])) {
        stack__buffer decoded = {0};
        int problem = decode_utf16(&decoded, text, big_endian);
        if (problem) {
            stack__buffer_free(&decoded);
            return problem;
        }
        stack__buffer_free(text);
        *text = decoded;
    }
    if (text->length >= 3 && memcmp(text->data, "\xEF\xBB\xBF", 3) == 0) {
        memmove(text->data, text->data + 3, text->length - 3);
        stack__buffer_truncate(text, text->length - 3);
    }
    return 0;
}

const char *stack__read_problem(int problem)
{
    return problem == EILSEQ ? "it is UTF-16 that is cut off or damaged; save it again as UTF-8"
                             : strerror(problem);
}
