/* That the bytes equal the original's is tested end to end, in tests/e2e/cloudinit. */
#include "document.h"
#include "gzip/gzip.h"
#include "gzip/huffman.h"
#include "gzip/matcher.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

static const size_t lengths[] = {0,     1,     3,     4,     5,     7,     8,
                                 9,     261,   262,   2048,  8192,  8193,  16384,
                                 16385, 30700, 32769, 65274, 65536, 65537, 200000};
enum {
    LENGTH_COUNT = sizeof lengths / sizeof *lengths,
    KIND_COUNT = 5
};

/* From one repeated byte to noise. It is exactly sized, so that sanitizers see any overrun. */
static uint8_t *make_text(size_t length, int kind, uint64_t *seed)
{
    static const unsigned alphabets[KIND_COUNT] = {1, 2, 5, 26, 256};
    uint8_t *text = malloc(length ? length : 1);
    ck_assert_ptr_nonnull(text);
    for (size_t at = 0; at < length;) {
        if (kind < KIND_COUNT - 1 && at > 0 && test_random(seed) % 8 == 0) {
            size_t from = test_random(seed) % at;
            size_t run = test_random(seed) % (test_random(seed) % 16 ? 12 : 400);
            for (; run > 0 && at < length; run--)
                text[at++] = text[from++];
        } else {
            text[at++] = (uint8_t)(255 - test_random(seed) % alphabets[kind]);
        }
    }
    return text;
}

static void assert_inflates_to(const uint8_t *packed, size_t size, const uint8_t *text,
                               size_t length)
{
    uint8_t *inflated = malloc(length + 1);
    z_stream stream = {
        .next_in = packed, .avail_in = size, .next_out = inflated, .avail_out = length + 1};
    ck_assert_int_eq(inflateInit2(&stream, 16 + MAX_WBITS), Z_OK);
    ck_assert_int_eq(inflate(&stream, Z_FINISH), Z_STREAM_END);
    ck_assert_uint_eq(stream.avail_in, 0);
    ck_assert_uint_eq(stream.total_out, length);
    ck_assert(memcmp(inflated, text, length) == 0);
    inflateEnd(&stream);
    free(inflated);
}

START_TEST(zlib_inflates_the_output)
{
    uint64_t seed = _i + 1;
    size_t length = lengths[_i];
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        uint8_t *text = make_text(length, kind, &seed), *packed = malloc(gzip_bound(length));
        size_t cut = test_random(&seed) % (length + 1);
        struct gzip_input input = {text, (size_t[]){cut / 2, cut, cut, length}, 4};
        size_t size = gzip_compress(packed, &input);
        ck_assert_uint_le(size, gzip_bound(length));
        assert_inflates_to(packed, size, text, length);
        free(packed);
        free(text);
    }
}
END_TEST

START_TEST(an_input_past_the_limit_is_refused)
{
    uint8_t byte = 0;
    struct gzip_input input = {&byte, (size_t[]){GZIP_MAX_INPUT + 1}, 1};
    ck_assert_uint_eq(gzip_compress(&byte, &input), 0);
}
END_TEST

/* For each position, the one before it with the same hash, or -1. */
static long *plain_chains(const uint8_t *text, size_t length)
{
    long *previous = malloc((length + 1) * sizeof *previous);
    long *heads = malloc(sizeof *heads << 17);
    memset(previous, -1, (length + 1) * sizeof *previous);
    memset(heads, -1, sizeof *heads << 17);
    for (size_t at = 0; at + 4 <= length; at++) {
        uint32_t word = 0;
        for (size_t i = 0; i < 4; i++)
            word = word << 8 | text[at + i];
        long *head = &heads[word * 0x1e35a7bdU >> 15];
        previous[at] = *head;
        *head = (long)at;
    }
    free(heads);
    return previous;
}

/* The original's search, with none of the matcher's shortcuts. */
static struct match plain_search(const uint8_t *text, size_t length, const long *previous, long at,
                                 long oldest)
{
    struct match best = {0};
    size_t cap = length - at < 258 ? length - at : 258;
    long from = previous[at];
    for (int visits = 0; visits < 128 && from >= oldest && at - from <= 32768; visits++) {
        uint32_t same = 0;
        while (same < cap && text[from + same] == text[at + same])
            same++;
        if (same > best.length && (same > 4 || (same == 4 && at - from <= 4096)))
            best = (struct match){same, at - from};
        if (best.length >= 128)
            break;
        from = previous[from];
    }
    return best;
}

START_TEST(the_matcher_finds_what_the_plain_search_finds)
{
    uint64_t seed = _i + 100;
    size_t length = lengths[_i];
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        uint8_t *text = make_text(length, kind, &seed);
        long *previous = plain_chains(text, length);
        struct matcher *matcher = matcher_new(text, length);
        for (uint32_t at = 0; at < length; at += 1 + test_random(&seed) % 3) {
            uint32_t oldest = at < 65000 ? 0 : (at - 32000) / 32768 * 32768;
            uint32_t to_beat = test_random(&seed) % 2 ? 0 : 4 + test_random(&seed) % 12;
            struct match expected = plain_search(text, length, previous, at, oldest);
            if (expected.length <= to_beat)
                expected = (struct match){0};
            struct match found = matcher_find(matcher, at, oldest, to_beat);
            if (found.length != expected.length || found.distance != expected.distance)
                ck_abort_msg("kind %d at %u: %u bytes %u back, not %u bytes %u back", kind, at,
                             found.length, found.distance, expected.length, expected.distance);
        }
        matcher_free(matcher);
        free(previous);
        free(text);
    }
}
END_TEST

START_TEST(skewed_counts_give_a_complete_code_within_the_limit)
{
    unsigned limit = _i ? 15 : 7, symbols = 19, space = 0;
    uint16_t counts[19] = {1, 1};
    uint8_t code_lengths[19];
    for (unsigned i = 2; i < symbols; i++)
        counts[i] = counts[i - 1] + counts[i - 2];
    huffman_lengths(code_lengths, counts, symbols, limit);
    ck_assert_uint_eq(code_lengths[0], limit);
    for (unsigned i = 0; i < symbols; i++) {
        ck_assert_uint_le(code_lengths[i], code_lengths[i ? i - 1 : 0]);
        space += 1U << (limit - code_lengths[i]);
    }
    ck_assert_uint_eq(space, 1U << limit);
}
END_TEST

START_TEST(base64_gives_the_vectors_of_rfc_4648)
{
    static const char *const encoded[] = {"",         "Zg==",     "Zm8=",    "Zm9v",
                                          "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    char output[16] = {0};
    stack__text text = {"foobar", _i};
    ck_assert_uint_eq(base64_encode(output, text), strlen(encoded[_i]));
    ck_assert_str_eq(output, encoded[_i]);
    ck_assert_uint_eq(base64_encode(NULL, text), strlen(output));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cloudinit gzip");
    TCase *tests = tcase_create("all");
    tcase_add_loop_test(tests, zlib_inflates_the_output, 0, LENGTH_COUNT);
    tcase_add_test(tests, an_input_past_the_limit_is_refused);
    tcase_add_loop_test(tests, the_matcher_finds_what_the_plain_search_finds, 0, LENGTH_COUNT);
    tcase_add_loop_test(tests, skewed_counts_give_a_complete_code_within_the_limit, 0, 2);
    tcase_add_loop_test(tests, base64_gives_the_vectors_of_rfc_4648, 0, 7);
    suite_add_tcase(suite, tests);
    return suite;
}
