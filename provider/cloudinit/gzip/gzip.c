#include "gzip.h"

#include "block.h"
#include "matcher.h"
#include "util/base/wipe.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    /* The original's buffer, and how much of it must lie ahead before it parses. */
    BUFFER_SIZE = 2 * MATCH_MAX_DISTANCE,
    LOOKAHEAD = MATCH_MAX_LENGTH + MATCH_MIN_LENGTH,
    /* A match this long is taken without a look at the next position. */
    GOOD_ENOUGH = 16,
};

struct encoder {
    const uint8_t *text;
    struct matcher *matcher;
    struct bit_writer writer;
    uint32_t cursor;       /* The next position to search at. */
    uint32_t emitted;      /* Where the tokens end: at the cursor, or one byte before it. */
    struct match held;     /* What was found at `emitted`, while that is before the cursor. */
    uint32_t buffer_start; /* The original has dropped the bytes before this. */
    uint32_t block_start;
    struct block block;
};

static void close_block(struct encoder *encoder)
{
    bool buffered = encoder->block_start >= encoder->buffer_start;
    block_write(&encoder->block, &encoder->writer,
                buffered ? encoder->text + encoder->block_start : NULL,
                encoder->emitted - encoder->block_start);
    encoder->block_start = encoder->emitted;
}

/* Lazy matching: a match is held for one position, and given up if a longer one starts there. */
static void parse(struct encoder *encoder, uint32_t end)
{
    while (encoder->cursor < end) {
        struct match held = encoder->held, found = {0};
        if (held.length < GOOD_ENOUGH)
            found =
                matcher_find(encoder->matcher, encoder->cursor, encoder->buffer_start, held.length);
        encoder->held = found;
        if (held.length && !found.length) {
            block_add_match(&encoder->block, held.length, held.distance);
            encoder->emitted += held.length;
            encoder->cursor = encoder->emitted;
        } else {
            if (encoder->emitted < encoder->cursor)
                block_add_literal(&encoder->block, encoder->text[encoder->emitted++]);
            encoder->cursor++;
        }
        if (encoder->block.token_count == BLOCK_MAX_TOKENS)
            close_block(encoder);
    }
}

/* All the text is at hand, so only the edges of the original's buffer are followed. */
static void parse_pieces(struct encoder *encoder, const struct gzip_input *input)
{
    uint32_t buffer_end = 0;
    for (size_t i = 0; i < input->piece_count; i++) {
        uint32_t piece_end = (uint32_t)input->piece_ends[i];
        while (buffer_end < piece_end) {
            if (buffer_end >= LOOKAHEAD)
                parse(encoder, buffer_end - LOOKAHEAD + 1);
            if (encoder->cursor - encoder->buffer_start >= BUFFER_SIZE - LOOKAHEAD)
                encoder->buffer_start += MATCH_MAX_DISTANCE;
            uint32_t room_end = encoder->buffer_start + BUFFER_SIZE;
            buffer_end = piece_end < room_end ? piece_end : room_end;
        }
    }
    parse(encoder, buffer_end);
    if (encoder->emitted < buffer_end)
        block_add_literal(&encoder->block, encoder->text[encoder->emitted++]);
    if (encoder->block.token_count)
        close_block(encoder);
}

size_t gzip_bound(size_t length)
{
    /* No block is larger than its fixed form, which spends at most 9 bits on a byte. The rest
     * covers the blocks' edges, the frame and the bit writer's overrun. */
    return length + length / 8 + 8 * (length / BLOCK_MAX_TOKENS) + 64;
}

size_t gzip_compress(uint8_t *output, const struct gzip_input *input)
{
    static const uint8_t header[] = {0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff};
    size_t length = input->piece_count ? input->piece_ends[input->piece_count - 1] : 0;
    if (length > GZIP_MAX_INPUT)
        return 0;

    size_t token_room = (length < BLOCK_MAX_TOKENS ? length + 1 : BLOCK_MAX_TOKENS);
    struct encoder encoder = {
        .text = input->text,
        .matcher = matcher_new(input->text, (uint32_t)length),
        .writer = {.next = output + sizeof header},
        .block = {.tokens = malloc(token_room * sizeof(struct token))},
    };
    size_t size = 0;
    if (encoder.matcher && encoder.block.tokens) {
        memcpy(output, header, sizeof header);
        parse_pieces(&encoder, input);
        block_write_last(&encoder.writer);
        bits_write(&encoder.writer, crc32_z(0, input->text, length), 32);
        bits_write(&encoder.writer, length, 32);
        size = (size_t)(encoder.writer.next - output);
        stack__wipe(encoder.block.tokens, token_room * sizeof(struct token));
    }
    free(encoder.block.tokens);
    matcher_free(encoder.matcher);
    return size;
}
