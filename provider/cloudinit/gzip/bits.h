/* Deflate's bit order: least significant first. */
#ifndef CLOUDINIT_BITS_H
#define CLOUDINIT_BITS_H

#include <stdint.h>
#include <string.h>

struct bit_writer {
    uint8_t *next; /* Every write touches 8 bytes from here. */
    uint64_t pending;
    unsigned pending_count; /* Under 8 between writes. */
};

/* Converts between the host's byte order and little-endian, in either direction. */
static inline uint64_t bits_little_endian(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* At most 56 bits. */
static inline void bits_write(struct bit_writer *writer, uint64_t bits, unsigned count)
{
    uint64_t pending = writer->pending | bits << writer->pending_count;
    uint64_t stored = bits_little_endian(pending);
    count += writer->pending_count;
    memcpy(writer->next, &stored, sizeof stored);
    writer->next += count / 8;
    writer->pending = pending >> (count & ~7U);
    writer->pending_count = count % 8;
}

static inline void bits_pad_to_byte(struct bit_writer *writer)
{
    bits_write(writer, 0, (8 - writer->pending_count) % 8);
}

#endif
