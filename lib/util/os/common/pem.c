#include "util/os/common/pem.h"

#include <stdint.h>

enum {
    DER_INTEGER = 0x02,
    DER_SEQUENCE = 0x30,
    DER_VERSION = 0xA0,
    DER_LONG_FORM = 0x80,
    VERSION_SIZE = 5,
    BYTES_PER_LINE = 48
};

/* Where the contents start of the element at `at`; `length` unless it has that tag. */
static size_t enter(const unsigned char *der, size_t length, size_t at, unsigned char tag)
{
    if (at + 2 > length || der[at] != tag)
        return length;
    return at + 2 + (der[at + 1] > DER_LONG_FORM ? (size_t)(der[at + 1] - DER_LONG_FORM) : 0);
}

/* Some real authorities pad their serial number. The systems take that, but OpenSSL then refuses
 * all the text that the certificate is in. */
static bool has_sound_serial(const unsigned char *der, size_t length)
{
    size_t at = enter(der, length, enter(der, length, 0, DER_SEQUENCE), DER_SEQUENCE);
    if (at < length && der[at] == DER_VERSION)
        at += VERSION_SIZE;
    size_t serial = enter(der, length, at, DER_INTEGER);
    if (serial + 2 > length || der[at + 1] == 0)
        return false;
    unsigned char padding = der[serial + 1] & 0x80 ? 0xFF : 0;
    return der[at + 1] == 1 || der[serial] != padding;
}

void stack__pem_append(stack__buffer *pem, const unsigned char *der, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (!has_sound_serial(der, length))
        return;
    stack__buffer_string(pem, "-----BEGIN CERTIFICATE-----");
    for (size_t at = 0; at < length; at += 3) {
        size_t count = length - at < 3 ? length - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)der[at + i] << (16 - 8 * i);
        char group[] = "====";
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        if (at % BYTES_PER_LINE == 0)
            stack__buffer_byte(pem, '\n');
        stack__buffer_string(pem, group);
    }
    stack__buffer_string(pem, "\n-----END CERTIFICATE-----\n");
}
