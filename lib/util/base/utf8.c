#include "util/base/utf8.h"

#include <stdint.h>
#include <string.h>

size_t stack__utf8_sequence(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (length == 0)
        return 0;
    unsigned char lead = bytes[0];
    if (lead < 0x80)
        return 1;
    size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || length < size)
        return 0;
    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < least || bytes[1] > most)
        return 0;
    for (size_t i = 2; i < size; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return size;
}

size_t stack__utf8_encode(char bytes[4], uint32_t code)
{
    static const unsigned char lead_bits[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    for (size_t i = trailing; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(lead_bits[trailing] | code);
    return trailing + 1;
}

enum {
    RUN = 32
};

static bool is_ascii_run(const char *text)
{
    uint64_t words[RUN / sizeof(uint64_t)];
    memcpy(words, text, sizeof words);
    return !((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080U);
}

size_t stack__utf8_span(const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        while (length - at >= RUN && is_ascii_run(text + at))
            at += RUN;
        for (size_t end = at + RUN, size; at < end && at < length; at += size)
            if ((size = stack__utf8_sequence(text + at, length - at)) == 0)
                return at;
    }
    return length;
}

bool stack__utf8_valid(const char *text, size_t length)
{
    return stack__utf8_span(text, length) == length;
}

size_t stack__utf8_decode(uint32_t *code, const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t size = stack__utf8_sequence(text, length);
    *code = size > 1 ? bytes[0] & (0x7FU >> size) : size ? bytes[0] : 0xFFFD;
    for (size_t i = 1; i < size; i++)
        *code = *code << 6 | (bytes[i] & 0x3FU);
    return size ? size : 1;
}

bool stack__utf8_steers_terminal(uint32_t code)
{
    return (code < ' ' && code != '\t' && code != '\n') || (code >= 0x7F && code < 0xA0) ||
           (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

bool stack__utf8_append_lossy(stack__buffer *out, const char *text, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        size_t span = stack__utf8_span(text + at, length - at);
        stack__buffer_append(out, text + at, span);
        at += span;
        if (at < length)
            stack__buffer_string(out, STACK__UTF8_REPLACEMENT);
    }
    return !out->failed;
}

bool stack__utf8_append_printable(stack__buffer *out, const char *text, size_t length)
{
    size_t appended = 0;
    for (size_t at = 0, size; at < length; at += size) {
        uint32_t code;
        size = stack__utf8_decode(&code, text + at, length - at);
        if (code != 0xFFFD && !stack__utf8_steers_terminal(code))
            continue;
        if (appended < at)
            stack__buffer_append(out, text + appended, at - appended);
        if (code != '\r')
            stack__buffer_string(out, STACK__UTF8_REPLACEMENT);
        appended = at + size;
    }
    if (appended < length)
        stack__buffer_append(out, text + appended, length - appended);
    return !out->failed;
}
