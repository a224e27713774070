/* The rule to reproduce: positions are chained by a 17-bit hash of 4 bytes, and a search takes
 * the longest match among the newest 128 on its chain, the nearest of equals.
 *
 * In source code those chains are long and hold mostly short matches. So positions are also
 * chained by their first 8 bytes, and a search walks that chain first. Each position's rank on
 * its narrow chain tells whether the rule would have reached it. */
#include "matcher.h"

#include "bits.h"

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
    /* Added to the positions in the head tables, so that their initial 0 is out of reach. */
    HEAD_BIAS = MATCH_MAX_DISTANCE + 1,
};

struct matcher {
    const uint8_t *text;
    uint32_t length;
    uint32_t chained; /* Positions before this are on their chains. */
    /* The newest position for each hash. A short text has small tables, which are quick to clear;
     * its narrow hashes then share slots by linear probing, so that chains stay exact. */
    uint32_t *narrow_heads, *wide_heads;
    uint32_t narrow_mask, wide_mask;
    /* By position modulo RING_SIZE: the distance to the previous position on each chain, and the
     * number of earlier positions on the narrow one, of which only differences count. */
    uint16_t *narrow_links, *wide_links, *ranks;
    size_t size;
    uint32_t tables[];
};

static uint32_t min(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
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

static uint32_t narrow_hash(const uint8_t *bytes)
{
    uint32_t word =
        (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
    return word * 0x1e35a7bdU >> (32 - NARROW_HASH_BITS);
}

static uint32_t wide_hash(const uint8_t *bytes)
{
    return (uint32_t)(load64(bytes) * 0x9e3779b97f4a7c15U >> (64 - WIDE_HASH_BITS));
}

struct matcher *matcher_new(const uint8_t *text, uint32_t length)
{
    uint32_t narrow_slots = 256;
    while (narrow_slots < 1U << NARROW_HASH_BITS && narrow_slots / 2 < length)
        narrow_slots *= 2;
    uint32_t wide_slots = min(narrow_slots, 1U << WIDE_HASH_BITS);
    size_t ring_slots = min(length, RING_SIZE);
    size_t size = sizeof(struct matcher) + (narrow_slots + wide_slots) * sizeof(uint32_t) +
                  3 * ring_slots * sizeof(uint16_t);

    struct matcher *matcher = calloc(1, size);
    if (!matcher)
        return NULL;
    matcher->text = text;
    matcher->length = length;
    matcher->size = size;
    matcher->narrow_mask = narrow_slots - 1;
    matcher->wide_mask = wide_slots - 1;
    matcher->narrow_heads = matcher->tables;
    matcher->wide_heads = matcher->narrow_heads + narrow_slots;
    matcher->narrow_links = (uint16_t *)(matcher->wide_heads + wide_slots);
    matcher->wide_links = matcher->narrow_links + ring_slots;
    matcher->ranks = matcher->wide_links + ring_slots;
    return matcher;
}

void matcher_free(struct matcher *matcher)
{
    /* Much of the text can be worked out from its hashes. */
    if (matcher)
        explicit_bzero(matcher, matcher->size);
    free(matcher);
}

/* Makes `position` the newest on a chain, and returns its link. */
static uint16_t push(uint32_t *head, uint32_t position)
{
    uint32_t distance = position + HEAD_BIAS - *head;
    *head = position + HEAD_BIAS;
    return (uint16_t)min(distance, UINT16_MAX);
}

static void chain_narrow(const struct matcher *matcher, uint32_t position, uint32_t end)
{
    const uint8_t *text = matcher->text;
    uint32_t *heads = matcher->narrow_heads, mask = matcher->narrow_mask;
    uint16_t *links = matcher->narrow_links, *ranks = matcher->ranks;
    bool shared_slots = mask + 1 < 1U << NARROW_HASH_BITS;
    for (; position < end; position++) {
        uint32_t hash = narrow_hash(text + position), slot = hash & mask;
        while (shared_slots && heads[slot] && narrow_hash(text + (heads[slot] - HEAD_BIAS)) != hash)
            slot = (slot + 1) & mask;
        uint16_t link = push(&heads[slot], position);
        links[position % RING_SIZE] = link;
        /* The first of a chain may count on from any rank. */
        uint32_t previous = position - min(link, position);
        ranks[position % RING_SIZE] = (uint16_t)(ranks[previous % RING_SIZE] + 1);
    }
}

static void chain_wide(const struct matcher *matcher, uint32_t position, uint32_t end)
{
    const uint8_t *text = matcher->text;
    uint32_t *heads = matcher->wide_heads, mask = matcher->wide_mask;
    uint16_t *links = matcher->wide_links;
    for (; position < end; position++)
        links[position % RING_SIZE] = push(&heads[wide_hash(text + position) & mask], position);
}

static void chain_batch(struct matcher *matcher, uint32_t end)
{
    chain_narrow(matcher, matcher->chained, min(end, matcher->length - MATCH_MIN_LENGTH + 1));
    if (matcher->length >= WIDE_LENGTH)
        chain_wide(matcher, matcher->chained, min(end, matcher->length - WIDE_LENGTH + 1));
    matcher->chained = end;
}

static inline uint32_t common_length(const uint8_t *a, const uint8_t *b, uint32_t cap)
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
    uint32_t position;
    uint32_t reach; /* The greatest distance. */
    uint32_t cap;   /* The greatest length. */
    struct match best;
};

/* A longer match agrees in the byte after the best so far, and so in the 4 that end there. */
static bool may_be_longer(const uint8_t *here, uint32_t distance, uint32_t length)
{
    return load32(here + length - 3) == load32(here - distance + length - 3);
}

/* Finds the best match of WIDE_LENGTH or more. */
static struct match search_wide(const struct matcher *matcher, struct search search)
{
    const uint16_t *links = matcher->wide_links, *ranks = matcher->ranks;
    uint16_t rank = ranks[search.position % RING_SIZE];
    uint32_t nice = min(search.cap, NICE_LENGTH);
    struct match best = search.best;
    for (uint32_t distance = links[search.position % RING_SIZE]; distance <= search.reach;) {
        uint32_t slot = (search.position - distance) % RING_SIZE;
        if ((uint16_t)(rank - ranks[slot]) > MAX_VISITS) {
            /* Ranks compare only on one narrow chain; this may be a collision from another. */
            if (load32(search.here) == load32(search.here - distance))
                break;
        } else if (may_be_longer(search.here, distance, best.length)) {
            uint32_t length = common_length(search.here, search.here - distance, search.cap);
            if (length > best.length) {
                best = (struct match){length, distance};
                if (length >= nice)
                    break;
            }
        }
        distance += links[slot];
    }
    return best;
}

/* The rule itself, for when no match is longer than the cap, which is under WIDE_LENGTH. */
static struct match search_narrow(const struct matcher *matcher, struct search search)
{
    const uint16_t *links = matcher->narrow_links;
    struct match best = search.best;
    uint32_t distance = links[search.position % RING_SIZE];
    for (unsigned visits = 0; visits < MAX_VISITS && distance <= search.reach; visits++) {
        if (may_be_longer(search.here, distance, best.length)) {
            uint32_t length = common_length(search.here, search.here - distance, search.cap);
            if (length > best.length &&
                (length > MATCH_MIN_LENGTH || distance <= MIN_LENGTH_MAX_DISTANCE)) {
                best = (struct match){length, distance};
                if (length >= min(search.cap, WIDE_LENGTH - 1))
                    break;
            }
        }
        distance += links[(search.position - distance) % RING_SIZE];
    }
    return best;
}

struct match matcher_find(struct matcher *matcher, uint32_t position, uint32_t oldest,
                          uint32_t to_beat)
{
    const struct match none = {0};
    struct search search = {
        .here = matcher->text + position,
        .position = position,
        .reach = min(position - oldest, MATCH_MAX_DISTANCE),
        .cap = min(matcher->length - position, MATCH_MAX_LENGTH),
    };
    if (to_beat < MATCH_MIN_LENGTH - 1)
        to_beat = MATCH_MIN_LENGTH - 1;
    if (search.cap <= to_beat)
        return none;
    if (position >= matcher->chained)
        chain_batch(matcher, position + BATCH);
    if (matcher->narrow_links[position % RING_SIZE] > search.reach)
        return none;

    if (search.cap >= WIDE_LENGTH) {
        search.best.length = to_beat < WIDE_LENGTH ? WIDE_LENGTH - 1 : to_beat;
        struct match wide = search_wide(matcher, search);
        if (wide.distance)
            return wide;
        if (to_beat >= WIDE_LENGTH - 1)
            return none;
    }
    search.best.length = to_beat;
    struct match narrow = search_narrow(matcher, search);
    return narrow.distance ? narrow : none;
}
