/* Gathers tokens and writes them as deflate blocks (RFC 1951). */
#ifndef CLOUDINIT_BLOCK_H
#define CLOUDINIT_BLOCK_H

#include "bits.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    BLOCK_MAX_TOKENS = 16384,
    BLOCK_LITERAL_SYMBOLS = 288, /* Literals, the end of the block, and lengths. */
    BLOCK_DISTANCE_SYMBOLS = 30,
};

/* Symbols, and the values of their extra bits. A literal leaves the rest 0. */
struct token {
    uint16_t symbol;
    uint8_t length_extra;
    uint8_t distance_symbol;
    uint16_t distance_extra;
};

/* Starts zeroed, with the caller's room for tokens. */
struct block {
    struct token *tokens;
    size_t token_count;
    uint16_t literal_counts[BLOCK_LITERAL_SYMBOLS];
    uint16_t distance_counts[BLOCK_DISTANCE_SYMBOLS];
};

static inline void block_add_literal(struct block *block, uint8_t byte)
{
    block->tokens[block->token_count++] = (struct token){.symbol = byte};
    block->literal_counts[byte]++;
}

void block_add_match(struct block *block, uint32_t length, uint32_t distance);

/* Writes the block in its smallest form, and empties it. `text` is what the tokens stand for, or
 * NULL to rule out the stored form. */
void block_write(struct block *block, struct bit_writer *writer, const uint8_t *text,
                 size_t length);
/* The empty block that ends the stream. */
void block_write_last(struct bit_writer *writer);

#endif
