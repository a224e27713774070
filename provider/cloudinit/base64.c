#include "base64.h"

#include <string.h>

size_t base64_length(size_t length)
{
    return (length + 2) / 3 * 4;
}

static inline void encode_group(char *output, const uint8_t *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t group = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    output[0] = digits[group >> 18];
    output[1] = digits[group >> 12 & 63];
    output[2] = digits[group >> 6 & 63];
    output[3] = digits[group & 63];
}

void base64_encode(char *output, const uint8_t *bytes, size_t length)
{
    for (; length >= 3; length -= 3, bytes += 3, output += 4)
        encode_group(output, bytes);
    if (length) {
        uint8_t last[3] = {0};
        memcpy(last, bytes, length);
        encode_group(output, last);
        memset(output + length + 1, '=', 3 - length);
    }
}
