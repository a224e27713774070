#include "huffman.h"

#include <stdbool.h>
#include <string.h>

enum {
    MAX_ITEMS = 2 * HUFFMAN_MAX_SYMBOLS,
    /* Outweighs every item, and two of it do not overflow. */
    EXHAUSTED = 1 << 30,
};

/* The used symbols in ascending order of count, then of symbol, as count << 16 | symbol. */
static unsigned sort_used(uint32_t *keys, const uint16_t *counts, unsigned symbols)
{
    unsigned used = 0;
    for (unsigned symbol = 0; symbol < symbols; symbol++) {
        if (!counts[symbol])
            continue;
        uint32_t key = (uint32_t)counts[symbol] << 16 | symbol;
        unsigned at = used++;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
    return used;
}

/* One row of package-merge: the leaves, merged with the pairs of the row before. Both lists end
 * in EXHAUSTED. `pairs` becomes this row's, and leaves_among[i] the number of leaves in its first
 * i items. Returns whether the pairs changed. */
static bool merge_row(uint16_t *leaves_among, uint32_t *pairs, const uint32_t *leaves,
                      unsigned items)
{
    uint32_t row[MAX_ITEMS];
    unsigned leaf = 0;
    leaves_among[0] = 0;
    for (unsigned i = 0; i < items; i++) {
        uint32_t next_leaf = leaves[leaf], next_pair = pairs[i - leaf];
        row[i] = next_leaf < next_pair ? next_leaf : next_pair;
        leaf += next_leaf < next_pair;
        leaves_among[i + 1] = (uint16_t)leaf;
    }
    bool changed = false;
    for (unsigned i = 0; i + 1 < items; i += 2) {
        uint32_t weight = row[i + 1] == EXHAUSTED ? EXHAUSTED : row[i] + row[i + 1];
        changed |= pairs[i / 2] != weight;
        pairs[i / 2] = weight;
    }
    return changed;
}

void huffman_lengths(uint8_t *lengths, const uint16_t *counts, unsigned symbols, unsigned limit)
{
    uint32_t keys[HUFFMAN_MAX_SYMBOLS];
    unsigned used = sort_used(keys, counts, symbols);
    memset(lengths, 0, symbols);
    if (used <= 2) {
        for (unsigned i = 0; i < used; i++)
            lengths[keys[i] & UINT16_MAX] = 1;
        return;
    }

    /* Only a row's first 2n - 2 items can be chosen. */
    unsigned items = 2 * used - 2;
    uint32_t leaves[HUFFMAN_MAX_SYMBOLS + 1], pairs[MAX_ITEMS];
    for (unsigned i = 0; i < used; i++)
        leaves[i] = keys[i] >> 16;
    leaves[used] = EXHAUSTED;
    for (unsigned i = 0; i < items; i++)
        pairs[i] = EXHAUSTED;

    /* Once the pairs stop changing, all later rows equal the last one made. */
    uint16_t leaves_among[HUFFMAN_MAX_LENGTH][MAX_ITEMS];
    unsigned rows = limit < used - 1 ? limit : used - 1, made = 0;
    for (bool changed = true; changed && made < rows; made++)
        changed = merge_row(leaves_among[made], pairs, leaves, items);

    /* Each chosen leaf adds a bit to its symbol, and each pair chooses two items a row up. */
    for (unsigned row = rows, chosen = items; row-- > 0;) {
        unsigned chosen_leaves = leaves_among[row < made ? row : made - 1][chosen];
        for (unsigned i = 0; i < chosen_leaves; i++)
            lengths[keys[i] & UINT16_MAX]++;
        chosen = 2 * (chosen - chosen_leaves);
    }
}

static uint16_t reverse(unsigned code, unsigned length)
{
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    return (uint16_t)(__builtin_bswap16((uint16_t)code) >> (16 - length));
}

void huffman_codes(uint16_t *codes, const uint8_t *lengths, unsigned symbols)
{
    unsigned with_length[HUFFMAN_MAX_LENGTH + 1] = {0}, next[HUFFMAN_MAX_LENGTH + 1] = {0};
    for (unsigned symbol = 0; symbol < symbols; symbol++)
        with_length[lengths[symbol]]++;
    for (unsigned length = 1; length < HUFFMAN_MAX_LENGTH; length++)
        next[length + 1] = (next[length] + with_length[length]) << 1;
    for (unsigned symbol = 0; symbol < symbols; symbol++) {
        unsigned length = lengths[symbol];
        codes[symbol] = length ? reverse(next[length]++, length) : 0;
    }
}
