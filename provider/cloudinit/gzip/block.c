#include "block.h"

#include "huffman.h"

enum {
    STORED = 0,
    FIXED = 1,
    DYNAMIC = 2
};

enum {
    END_OF_BLOCK = 256,
    FIRST_LENGTH_SYMBOL = 257,
    LONGEST_MATCH_SYMBOL = 285,

    /* The alphabet in which a dynamic block's header spells its code lengths. */
    REPEAT_PREVIOUS = 16,
    FEW_ZEROS = 17,
    MANY_ZEROS = 18,
    HEADER_SYMBOLS = 19,
    HEADER_MAX_CODE_LENGTH = 7,
};

static const uint8_t header_order[HEADER_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                     11, 4,  12, 3, 13, 2, 14, 1, 15};
static const uint8_t header_extra_bits[HEADER_SYMBOLS] = {
    [REPEAT_PREVIOUS] = 2, [FEW_ZEROS] = 3, [MANY_ZEROS] = 7};
static const uint8_t length_extra_bits[BLOCK_LITERAL_SYMBOLS] = {
    [265] = 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5};
static const uint8_t distance_extra_bits[BLOCK_DISTANCE_SYMBOLS] = {
    [4] = 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13};

struct code_lengths {
    uint8_t literal[BLOCK_LITERAL_SYMBOLS];
    uint8_t distance[BLOCK_DISTANCE_SYMBOLS];
};

struct header {
    unsigned literal_count, distance_count, length_count; /* After trimming. */
    struct {
        uint8_t symbol, extra;
    } items[BLOCK_LITERAL_SYMBOLS + BLOCK_DISTANCE_SYMBOLS];
    unsigned item_count;
    uint16_t counts[HEADER_SYMBOLS];
    uint8_t lengths[HEADER_SYMBOLS];
};

static unsigned highest_bit(uint32_t value)
{
    return 31 - (unsigned)__builtin_clz(value);
}

void block_add_match(struct block *block, uint32_t length, uint32_t distance)
{
    /* Each doubling takes four length symbols, or two distance symbols, and one more extra bit. */
    uint32_t longer = length - 3, further = distance - 1;
    unsigned length_bits = highest_bit(longer | 4) - 2;
    unsigned distance_bits = highest_bit(further | 2) - 1;
    struct token token = {
        .symbol = (uint16_t)(FIRST_LENGTH_SYMBOL + 4 * length_bits + (longer >> length_bits)),
        .length_extra = (uint8_t)(longer & ((1U << length_bits) - 1)),
        .distance_symbol = (uint8_t)(2 * distance_bits + (further >> distance_bits)),
        .distance_extra = (uint16_t)(further & ((1U << distance_bits) - 1)),
    };
    if (length == 258) {
        token.symbol = LONGEST_MATCH_SYMBOL;
        token.length_extra = 0;
    }
    block->tokens[block->token_count++] = token;
    block->literal_counts[token.symbol]++;
    block->distance_counts[token.distance_symbol]++;
}

static size_t total_bits(const uint16_t *counts, const uint8_t *bits, unsigned symbols)
{
    uint32_t total = 0;
    for (unsigned symbol = 0; symbol < symbols; symbol++)
        total += (uint32_t)counts[symbol] * bits[symbol];
    return total;
}

static size_t code_bits(const struct block *block, const struct code_lengths *lengths)
{
    return total_bits(block->literal_counts, lengths->literal, BLOCK_LITERAL_SYMBOLS) +
           total_bits(block->distance_counts, lengths->distance, BLOCK_DISTANCE_SYMBOLS);
}

static size_t extra_bits(const struct block *block)
{
    return total_bits(block->literal_counts, length_extra_bits, BLOCK_LITERAL_SYMBOLS) +
           total_bits(block->distance_counts, distance_extra_bits, BLOCK_DISTANCE_SYMBOLS);
}

static void fixed_lengths(struct code_lengths *lengths)
{
    memset(lengths->literal, 8, sizeof lengths->literal);
    memset(lengths->literal + 144, 9, 256 - 144);
    memset(lengths->literal + 256, 7, 280 - 256);
    memset(lengths->distance, 5, sizeof lengths->distance);
}

static unsigned up_to_last_used(const uint16_t *counts, unsigned symbols)
{
    while (symbols > 0 && !counts[symbols - 1])
        symbols--;
    return symbols;
}

static void add_item(struct header *header, uint8_t symbol, unsigned extra)
{
    header->items[header->item_count].symbol = symbol;
    header->items[header->item_count++].extra = (uint8_t)extra;
    header->counts[symbol]++;
}

/* Spells as much of a run as `symbol` can, and returns the rest. */
static unsigned add_repeats(struct header *header, uint8_t symbol, unsigned run, unsigned least,
                            unsigned most)
{
    while (run >= least) {
        unsigned taken = run < most ? run : most;
        add_item(header, symbol, taken - least);
        run -= taken;
    }
    return run;
}

static void add_run(struct header *header, uint8_t length, unsigned run)
{
    if (length) {
        add_item(header, length, 0);
        run = add_repeats(header, REPEAT_PREVIOUS, run - 1, 3, 6);
    } else {
        run = add_repeats(header, MANY_ZEROS, run, 11, 138);
        run = add_repeats(header, FEW_ZEROS, run, 3, 10);
    }
    while (run--)
        add_item(header, length, 0);
}

/* Fills a zeroed header, and returns its size in bits. */
static size_t plan_header(struct header *header, const struct block *block,
                          const struct code_lengths *lengths)
{
    header->literal_count = up_to_last_used(block->literal_counts, BLOCK_LITERAL_SYMBOLS);
    header->distance_count = up_to_last_used(block->distance_counts, BLOCK_DISTANCE_SYMBOLS);
    uint8_t joined[BLOCK_LITERAL_SYMBOLS + BLOCK_DISTANCE_SYMBOLS];
    memcpy(joined, lengths->literal, header->literal_count);
    memcpy(joined + header->literal_count, lengths->distance, header->distance_count);

    unsigned total = header->literal_count + header->distance_count;
    for (unsigned start = 0, end = 0; start < total; start = end) {
        while (end < total && joined[end] == joined[start])
            end++;
        add_run(header, joined[start], end - start);
    }

    huffman_lengths(header->lengths, header->counts, HEADER_SYMBOLS, HEADER_MAX_CODE_LENGTH);
    header->length_count = HEADER_SYMBOLS;
    while (header->length_count > 4 && !header->counts[header_order[header->length_count - 1]])
        header->length_count--;
    return 5 + 5 + 4 + 3 * header->length_count +
           total_bits(header->counts, header->lengths, HEADER_SYMBOLS) +
           total_bits(header->counts, header_extra_bits, HEADER_SYMBOLS);
}

static void write_header(struct bit_writer *writer, const struct header *header)
{
    bits_write(writer, header->literal_count - FIRST_LENGTH_SYMBOL, 5);
    bits_write(writer, header->distance_count - 1, 5);
    bits_write(writer, header->length_count - 4, 4);
    for (unsigned i = 0; i < header->length_count; i++)
        bits_write(writer, header->lengths[header_order[i]], 3);

    uint16_t codes[HEADER_SYMBOLS];
    huffman_codes(codes, header->lengths, HEADER_SYMBOLS);
    for (unsigned i = 0; i < header->item_count; i++) {
        uint8_t symbol = header->items[i].symbol;
        bits_write(writer, codes[symbol], header->lengths[symbol]);
        bits_write(writer, header->items[i].extra, header_extra_bits[symbol]);
    }
}

static void write_tokens(struct bit_writer *writer, const struct block *block,
                         const struct code_lengths *lengths)
{
    uint16_t literal_codes[BLOCK_LITERAL_SYMBOLS], distance_codes[BLOCK_DISTANCE_SYMBOLS];
    huffman_codes(literal_codes, lengths->literal, BLOCK_LITERAL_SYMBOLS);
    huffman_codes(distance_codes, lengths->distance, BLOCK_DISTANCE_SYMBOLS);

    /* A local copy stays in registers, though the output may alias anything. */
    struct bit_writer local = *writer;
    const struct token *token = block->tokens, *end = token + block->token_count;
    for (; token < end; token++) {
        unsigned count = lengths->literal[token->symbol];
        uint64_t bits = literal_codes[token->symbol] | (uint64_t)token->length_extra << count;
        count += length_extra_bits[token->symbol];

        /* Masked, since a branch between literals and matches is hard to predict. */
        unsigned if_match = token->symbol > END_OF_BLOCK ? ~0U : 0;
        unsigned distance_count = lengths->distance[token->distance_symbol];
        uint32_t distance_bits = distance_codes[token->distance_symbol] |
                                 (uint32_t)token->distance_extra << distance_count;
        distance_count += distance_extra_bits[token->distance_symbol];
        bits_write(&local, bits | (uint64_t)(distance_bits & if_match) << count,
                   count + (distance_count & if_match));
    }
    bits_write(&local, literal_codes[END_OF_BLOCK], lengths->literal[END_OF_BLOCK]);
    *writer = local;
}

static void write_type(struct bit_writer *writer, unsigned type, bool last)
{
    bits_write(writer, type << 1 | last, 3);
}

static void write_stored_header(struct bit_writer *writer, size_t length, bool last)
{
    write_type(writer, STORED, last);
    bits_pad_to_byte(writer);
    bits_write(writer, length | (length ^ UINT16_MAX) << 16, 32);
}

void block_write(struct block *block, struct bit_writer *writer, const uint8_t *text, size_t length)
{
    block->literal_counts[END_OF_BLOCK] = 1;
    /* A header needs one distance code, and the original counts it as if it were used. */
    if (!up_to_last_used(block->distance_counts, BLOCK_DISTANCE_SYMBOLS))
        block->distance_counts[0] = 1;

    struct code_lengths fixed, dynamic;
    struct header header = {0};
    fixed_lengths(&fixed);
    huffman_lengths(dynamic.literal, block->literal_counts, BLOCK_LITERAL_SYMBOLS,
                    HUFFMAN_MAX_LENGTH);
    huffman_lengths(dynamic.distance, block->distance_counts, BLOCK_DISTANCE_SYMBOLS,
                    HUFFMAN_MAX_LENGTH);
    size_t fixed_bits = code_bits(block, &fixed);
    size_t dynamic_bits = code_bits(block, &dynamic) + plan_header(&header, block, &dynamic);
    size_t coded_bits =
        3 + extra_bits(block) + (dynamic_bits < fixed_bits ? dynamic_bits : fixed_bits);

    if (text && length <= UINT16_MAX && 8 * (length + 5) < coded_bits) {
        write_stored_header(writer, length, false);
        memcpy(writer->next, text, length);
        writer->next += length;
    } else if (dynamic_bits < fixed_bits) {
        write_type(writer, DYNAMIC, false);
        write_header(writer, &header);
        write_tokens(writer, block, &dynamic);
    } else {
        write_type(writer, FIXED, false);
        write_tokens(writer, block, &fixed);
    }
    *block = (struct block){.tokens = block->tokens};
}

void block_write_last(struct bit_writer *writer)
{
    write_stored_header(writer, 0, true);
}
