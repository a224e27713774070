/* Sorting a map's entries by key. Comparing two keys follows two pointers, so a large map is sorted
 * by eight bytes of each key at a time, which are copied beside it. */
#include "stack/config/config.h"
#include "util/base/wipe.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHUNK = sizeof(uint64_t),
    /* Fewer entries than this, and keys that share more bytes than that, are left to qsort. */
    FEWEST_FOR_RADIX = 32,
    DEEPEST_RADIX = 8 * CHUNK,
    /* Entries in sorted order lie all over memory, so they are asked for this many steps early. */
    AHEAD = 8
};

typedef struct slot {
    uint64_t chunk;
    const stack_value *entry;
} slot;

static int compare_keys(const stack_value *a, const stack_value *b)
{
    return stack__text_compare(a->key, a->key_length, b->key, b->key_length);
}

/* Equal keys keep the order of the source. */
static int compare_slots(const void *left, const void *right)
{
    const stack_value *a = ((const slot *)left)->entry, *b = ((const slot *)right)->entry;
    int order = compare_keys(a, b);
    return order ? order : (a > b) - (a < b);
}

/* Orders as its bytes do. A key that ends is filled up with its NUL. */
static uint64_t chunk_at(const stack_value *entry, size_t depth)
{
    uint64_t chunk = 0;
    size_t length = entry->key_length;
    for (size_t i = depth; i < depth + CHUNK; i++)
        chunk = chunk << 8 | (unsigned char)entry->key[i < length ? i : length];
    return chunk;
}

static void sort_by_byte(slot *to, const slot *from, size_t count, unsigned shift)
{
    uint32_t places[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < count; i++)
        places[(uint8_t)(from[i].chunk >> shift)]++;
    for (uint32_t byte = 0, start = 0; byte <= UINT8_MAX; byte++) {
        uint32_t alike = places[byte];
        places[byte] = start;
        start += alike;
    }
    for (size_t i = 0; i < count; i++)
        to[places[(uint8_t)(from[i].chunk >> shift)]++] = from[i];
}

static void sort_by_chunk(slot *slots, slot *spare, size_t count, size_t depth)
{
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count) {
            __builtin_prefetch(slots[i + 2 * AHEAD].entry);
            __builtin_prefetch(slots[i + AHEAD].entry->key);
        }
        slots[i].chunk = chunk_at(slots[i].entry, depth);
        differing |= slots[i].chunk ^ slots[0].chunk;
    }
    slot *from = slots;
    for (unsigned shift = 0; shift < 8 * CHUNK; shift += 8) {
        if ((uint8_t)(differing >> shift)) {
            slot *to = from == slots ? spare : slots;
            sort_by_byte(to, from, count, shift);
            from = to;
        }
    }
    if (from != slots)
        memcpy(slots, from, count * sizeof *slots);
}

/* The keys agree in their first `depth` bytes. */
static void sort_slots(slot *slots, slot *spare, size_t count, size_t depth)
{
    if (count < FEWEST_FOR_RADIX || depth == DEEPEST_RADIX) {
        qsort(slots, count, sizeof *slots, compare_slots);
        return;
    }
    sort_by_chunk(slots, spare, count, depth);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && slots[end].chunk == slots[start].chunk)
            end++;
        if (end - start > 1)
            sort_slots(slots + start, spare, end - start, depth + CHUNK);
    }
}

static bool keys_rise(const stack_value *entries, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (compare_keys(&entries[i - 1], &entries[i]) >= 0)
            return false;
    return true;
}

static bool reorder(stack_value *entries, size_t count)
{
    /* The spare slots of the sort then serve to gather the entries. */
    _Static_assert(sizeof(stack_value) >= sizeof(slot), "the spare slots must fit");
    size_t size = count * (sizeof(slot) + sizeof(stack_value));
    slot *slots = malloc(size);
    if (!slots)
        return false;
    void *spare = slots + count;
    for (size_t i = 0; i < count; i++)
        slots[i].entry = &entries[i];
    sort_slots(slots, spare, count, 0);

    stack_value *sorted = spare;
    for (size_t i = 0; i < count; i++)
        sorted[i] = *slots[i].entry;
    memcpy(entries, sorted, count * sizeof *entries);
    stack__wipe_free(slots, size);
    return true;
}

bool stack__value_sort_entries(stack_value *entries, size_t count)
{
    return keys_rise(entries, count) || reorder(entries, count);
}

bool stack__value_sort_distinct(stack_value *map)
{
    stack_value *entries = map->children;
    if (keys_rise(entries, map->length))
        return true;
    if (!reorder(entries, map->length))
        return false;
    uint32_t kept = 0;
    for (size_t i = 0; i < map->length; i++) {
        if (i + AHEAD < map->length)
            __builtin_prefetch(entries[i + AHEAD].key);
        if (i + 1 == map->length || compare_keys(&entries[i], &entries[i + 1]) != 0)
            entries[kept++] = entries[i];
    }
    map->length = kept;
    return true;
}
