/* The rule to reproduce: positions are chained by a 17-bit hash of 4 bytes, and a search takes
 * the longest match among the newest 128 on its chain, the nearest of equals.
 *
 * In source code those chains are long and hold mostly short matches. So positions are also
 * put on wide chains, by a hash of 8 bytes, and the search skips what cannot win. Each position's
 * rank on its narrow chain tells whether the rule would have reached it. The unit test compares
 * the results with those of the plain rule. */
#include "matcher.h"

#include "bits.h"
#include "util/base/wipe.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    NARROW_HASH_BITS = 17,
    WIDE_HASH_BITS = 15,
    WIDE_LENGTH = 8,
    MAX_VISITS = 128,
    /* A search ends with a match this long. */
    NICE_LENGTH = 128,
    /* The shortest match is worth having only this near. */
    MIN_LENGTH_MAX_DISTANCE = 4096,
    /* Positions are chained ahead of the search, in batches whose cache misses overlap. */
    BATCH = 2048,
    RING_SIZE = 2 * MATCH_MAX_DISTANCE,
    /* Heads are 16 bits, to stay in the cache. They count from FIRST_HEAD, which puts 0 out of
     * reach, and are all lowered before they would overflow. */
    FIRST_HEAD = MATCH_MAX_DISTANCE + 1,
    HEAD_PERIOD = 15 * BATCH,
    /* The longest text that gets small tables. Its heads are never lowered. */
    SHORT_TEXT = 8192,
    /* How often a walk that finds nothing looks whether it has gone too far. */
    RANK_CHECK_INTERVAL = 16,
};

struct matcher {
    const uint8_t *text;
    uint32_t length;
    uint32_t chained; /* Positions before this are on their chains. */
    /* The newest position for each hash. A short text has small tables, which are quick to clear;
     * its narrow hashes then share slots by linear probing, so that chains stay exact. */
    uint16_t *narrow_heads, *wide_heads;
    uint32_t narrow_mask, wide_mask;
    /* Rings, indexed by position. A link is the distance to the previous position on the chain,
     * and a rank is one more than that of the previous position on the narrow chain. */
    uint16_t *narrow_links, *wide_links, *ranks;
    uint32_t ring_mask;
    size_t size;
    uint16_t tables[];
};

static uint32_t min(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t max(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static uint32_t load32(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static uint64_t load64(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return bits_little_endian(word);
}

/* Both hashes take the bytes at a position as load64 gives them. */
static uint32_t narrow_hash(uint64_t bytes)
{
    return __builtin_bswap32((uint32_t)bytes) * 0x1e35a7bdU >> (32 - NARROW_HASH_BITS);
}

static uint32_t wide_hash(uint64_t bytes)
{
    return (uint32_t)(bytes * 0x9e3779b97f4a7c15U >> (64 - WIDE_HASH_BITS));
}

/* With zeros past the end of the text. */
static uint64_t bytes_at(const struct matcher *matcher, uint32_t position)
{
    if (matcher->length - position >= WIDE_LENGTH)
        return load64(matcher->text + position);
    uint8_t padded[WIDE_LENGTH] = {0};
    memcpy(padded, matcher->text + position, matcher->length - position);
    return load64(padded);
}

struct matcher *matcher_new(const uint8_t *text, uint32_t length)
{
    uint32_t ring_slots = 64;
    while (ring_slots < min(length, RING_SIZE))
        ring_slots *= 2;
    uint32_t narrow_slots = length <= SHORT_TEXT ? 4 * ring_slots : 1U << NARROW_HASH_BITS;
    uint32_t wide_slots = length <= SHORT_TEXT ? 2 * ring_slots : 1U << WIDE_HASH_BITS;
    size_t size =
        sizeof(struct matcher) + (narrow_slots + wide_slots + 3 * ring_slots) * sizeof(uint16_t);

    struct matcher *matcher = calloc(1, size);
    if (!matcher)
        return NULL;
    matcher->text = text;
    matcher->length = length;
    matcher->size = size;
    matcher->narrow_mask = narrow_slots - 1;
    matcher->wide_mask = wide_slots - 1;
    matcher->ring_mask = ring_slots - 1;
    matcher->narrow_heads = matcher->tables;
    matcher->wide_heads = matcher->narrow_heads + narrow_slots;
    matcher->narrow_links = matcher->wide_heads + wide_slots;
    matcher->wide_links = matcher->narrow_links + ring_slots;
    matcher->ranks = matcher->wide_links + ring_slots;
    return matcher;
}

void matcher_free(struct matcher *matcher)
{
    /* Much of the text can be worked out from its hashes. */
    if (matcher)
        stack__wipe(matcher, matcher->size);
    free(matcher);
}

/* Makes a position the newest on its chain, and returns its link. */
static uint16_t push(uint16_t *head, uint32_t newest)
{
    uint16_t link = (uint16_t)(newest - *head);
    *head = (uint16_t)newest;
    return link;
}

static inline void chain(const struct matcher *matcher, uint32_t position, uint32_t head,
                         uint32_t narrow_slot, uint32_t wide_slot)
{
    uint32_t ring_mask = matcher->ring_mask;
    uint16_t link = push(&matcher->narrow_heads[narrow_slot], head);
    matcher->narrow_links[position & ring_mask] = link;
    matcher->wide_links[position & ring_mask] = push(&matcher->wide_heads[wide_slot], head);
    /* The first on a chain may count on from any rank, since only differences matter. */
    matcher->ranks[position & ring_mask] =
        (uint16_t)(matcher->ranks[(position - link) & ring_mask] + 1);
}

static uint32_t narrow_slot(const struct matcher *matcher, uint32_t hash)
{
    if (matcher->length > SHORT_TEXT)
        return hash;
    for (uint32_t slot = hash;; slot++) {
        uint32_t head = matcher->narrow_heads[slot & matcher->narrow_mask];
        if (!head || narrow_hash(bytes_at(matcher, head - FIRST_HEAD)) == hash)
            return slot & matcher->narrow_mask;
    }
}

/* In this form, compilers turn the loop into saturating vector subtractions. */
static inline void lower_heads(uint16_t *heads, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        heads[i] = (uint16_t)(heads[i] > HEAD_PERIOD ? heads[i] - HEAD_PERIOD : 0);
}

/* As `chain` for each position, but one table at a time, so that each pass stays in the cache. */
static void chain_whole_batch(const struct matcher *matcher, uint32_t start, uint32_t head)
{
    const uint8_t *text = matcher->text + start;
    uint16_t *narrow_heads = matcher->narrow_heads, *wide_heads = matcher->wide_heads;
    uint16_t *narrow_links = matcher->narrow_links + start % RING_SIZE;
    uint16_t *wide_links = matcher->wide_links + start % RING_SIZE;
    uint16_t *ranks = matcher->ranks, *batch_ranks = ranks + start % RING_SIZE;
#pragma GCC unroll 4
    for (size_t i = 0; i < BATCH; i++)
        narrow_links[i] = push(&narrow_heads[narrow_hash(load64(text + i))], head + (uint32_t)i);
#pragma GCC unroll 4
    for (size_t i = 0; i < BATCH; i++)
        wide_links[i] = push(&wide_heads[wide_hash(load64(text + i))], head + (uint32_t)i);
#pragma GCC unroll 4
    for (size_t i = 0; i < BATCH; i++)
        batch_ranks[i] = (uint16_t)(ranks[(start + i - narrow_links[i]) % RING_SIZE] + 1);
}

/* Out of line, to leave the search its registers. */
__attribute__((noinline)) static void chain_batch(struct matcher *matcher)
{
    uint32_t position = matcher->chained, head = FIRST_HEAD + position % HEAD_PERIOD;
    uint32_t end = min(position + BATCH, matcher->length - MATCH_MIN_LENGTH + 1);
    matcher->chained += BATCH;
    if (position && head == FIRST_HEAD) {
        lower_heads(matcher->narrow_heads, 1U << NARROW_HASH_BITS);
        lower_heads(matcher->wide_heads, 1U << WIDE_HASH_BITS);
    }
    /* The tables have their full size and the end of the text is far: nothing needs a check. */
    if (matcher->ring_mask == RING_SIZE - 1 && matcher->length - end >= WIDE_LENGTH) {
        chain_whole_batch(matcher, position, head);
        return;
    }
    for (; position < end; position++, head++) {
        uint64_t bytes = bytes_at(matcher, position);
        chain(matcher, position, head, narrow_slot(matcher, narrow_hash(bytes)),
              wide_hash(bytes) & matcher->wide_mask);
    }
}

/* The search is a quarter faster as one function, with a copy for each chain width. */
#define SEARCH_STEP __attribute__((always_inline)) static inline

SEARCH_STEP uint32_t common_length(const uint8_t *a, const uint8_t *b, uint32_t cap)
{
    uint32_t length = 0;
    for (; length + 8 <= cap; length += 8) {
        uint64_t difference = load64(a + length) ^ load64(b + length);
        if (difference)
            return length + (uint32_t)__builtin_ctzll(difference) / 8;
    }
    while (length < cap && a[length] == b[length])
        length++;
    return length;
}

struct search {
    const uint8_t *here;
    const uint16_t *ranks;
    uint32_t position;
    uint32_t reach; /* The greatest distance. */
    uint32_t cap;   /* The greatest length. */
};

SEARCH_STEP uint32_t next_on_chain(const uint16_t *links, uint32_t from, uint32_t distance)
{
    return distance + links[(from - distance) % RING_SIZE];
}

/* Whether the rule gives up before this candidate. Ranks compare only on one narrow chain. */
SEARCH_STEP bool is_past_the_rule(const struct search *search, uint32_t distance)
{
    uint16_t visits = (uint16_t)(search->ranks[search->position % RING_SIZE] -
                                 search->ranks[(search->position - distance) % RING_SIZE]);
    return visits > MAX_VISITS && load32(search->here) == load32(search->here - distance);
}

/* The length of the match at `distance` if it is over `to_beat`, else 0. */
SEARCH_STEP uint32_t longer_length(const struct search *search, uint32_t distance, uint32_t to_beat)
{
    const uint8_t *there = search->here - distance;
    if (load32(search->here + to_beat - 3) != load32(there + to_beat - 3))
        return 0;
    uint32_t length = common_length(search->here, there, search->cap);
    bool worthless = length == MATCH_MIN_LENGTH && distance > MIN_LENGTH_MAX_DISTANCE;
    return length > to_beat && !worthless ? length : 0;
}

/* The nearest match that is longer than `best`, given chains of `width` bytes. It lies both on
 * the chain of its first bytes and on that of the bytes which end just past `best`. They are
 * walked together, so the shorter one sets the cost. */
SEARCH_STEP struct match next_longer(const struct search *search, const uint16_t *links,
                                     uint32_t width, struct match best)
{
    const struct match none = {0};
    uint32_t tail_start = search->position + best.length + 1 - width;
    uint32_t head = best.distance, tail = 0;
    for (unsigned visits = 1;; visits++) {
        head = next_on_chain(links, search->position, head);
        tail = next_on_chain(links, tail_start, tail);
        if (head > search->reach || tail > search->reach)
            return none;
        struct match found = {longer_length(search, head, best.length), head};
        if (!found.length)
            found = (struct match){longer_length(search, tail, best.length), tail};
        if (found.length)
            return is_past_the_rule(search, found.distance) ? none : found;
        if (visits % RANK_CHECK_INTERVAL == 0 && is_past_the_rule(search, head))
            return none;
    }
}

/* Stops at a match of `enough`. */
SEARCH_STEP struct match longest(const struct search *search, const uint16_t *links, uint32_t width,
                                 uint32_t to_beat, uint32_t enough)
{
    struct match best = {to_beat, 0};
    while (best.length < min(enough, search->cap)) {
        struct match longer = next_longer(search, links, width, best);
        if (!longer.length)
            break;
        best = longer;
    }
    return best.distance ? best : (struct match){0};
}

struct match matcher_find(struct matcher *matcher, uint32_t position, uint32_t oldest,
                          uint32_t to_beat)
{
    const struct search search = {
        .here = matcher->text + position,
        .ranks = matcher->ranks,
        .position = position,
        .reach = min(position - oldest, MATCH_MAX_DISTANCE),
        .cap = min(matcher->length - position, MATCH_MAX_LENGTH),
    };
    if (search.cap < MATCH_MIN_LENGTH)
        return (struct match){0};
    /* The search also follows the chains of positions inside a match. */
    while (position + NICE_LENGTH >= matcher->chained)
        chain_batch(matcher);
    if (matcher->narrow_links[position % RING_SIZE] > search.reach)
        return (struct match){0};

    struct match wide = longest(&search, matcher->wide_links, WIDE_LENGTH,
                                max(to_beat, WIDE_LENGTH - 1), NICE_LENGTH);
    if (wide.length)
        return wide;
    return longest(&search, matcher->narrow_links, MATCH_MIN_LENGTH,
                   max(to_beat, MATCH_MIN_LENGTH - 1), WIDE_LENGTH - 1);
}
