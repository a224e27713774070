/* Length-limited prefix codes, with ties broken as the original breaks them. */
#ifndef CLOUDINIT_HUFFMAN_H
#define CLOUDINIT_HUFFMAN_H

#include <stdint.h>

enum {
    HUFFMAN_MAX_SYMBOLS = 288,
    HUFFMAN_MAX_LENGTH = 15,
};

/* The length of each symbol's code: 0 where its count is 0, and at most `limit`. */
void huffman_lengths(uint8_t *lengths, const uint16_t *counts, unsigned symbols, unsigned limit);
/* The canonical codes (RFC 1951, 3.2.2), bit-reversed for bits_write. */
void huffman_codes(uint16_t *codes, const uint8_t *lengths, unsigned symbols);

#endif
