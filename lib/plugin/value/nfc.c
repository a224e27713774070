/* The algorithm of Unicode's annex 15: decompose, order the marks, compose. */
#include "plugin/value/nfc.h"

#include "base/utf8.h"
#include "plugin/value/nfc_table.h"

#include <string.h>

enum {
    CODE_BITS = 21,
    /* The lead byte of U+0300. Text that is all below it is in NFC. */
    FIRST_MARK_LEAD = 0xCC,
    /* Terraform breaks a longer run of marks with a joiner. */
    MAX_MARKS = 30,
    JOINER = 0x34F,
    /* Hangul syllables are made of a leading, a vowel and perhaps a trailing letter. */
    SYLLABLE = 0xAC00,
    LEADING = 0x1100,
    VOWEL = 0x1161,
    BEFORE_TRAILING = 0x11A7,
    LEADINGS = 19,
    VOWELS = 21,
    TRAILINGS = 28
};

/* The character that marks attach to, and those marks in order. */
typedef struct cluster {
    stack__buffer out;
    uint32_t codes[1 + MAX_MARKS];
    size_t count;
} cluster;

/* The last of the sorted rows that is not above `key`, or else the first. */
static uint64_t seek(const uint64_t *rows, size_t count, uint64_t key)
{
    while (count > 1) {
        size_t half = count / 2;
        rows += rows[half] <= key ? half : 0;
        count -= half;
    }
    return *rows;
}

static uint64_t pack(uint32_t first, uint32_t second, uint32_t third)
{
    return ((uint64_t)first << CODE_BITS | second) << CODE_BITS | third;
}

static uint32_t field(uint64_t row, unsigned index)
{
    return (uint32_t)(row >> (2 - index) * CODE_BITS) & ((1U << CODE_BITS) - 1);
}

static uint32_t class_of(uint32_t code)
{
    uint64_t row = seek(nfc_classes, STACK__COUNT(nfc_classes), pack(code + 1, 0, 0) - 1);
    return field(row, 0) <= code && code <= field(row, 1) ? field(row, 2) : 0;
}

static uint64_t pair_of(uint32_t code)
{
    uint64_t key = pack(code + 1, 0, 0) - 1;
    uint64_t row = seek(nfc_composed, STACK__COUNT(nfc_composed), key);
    return field(row, 0) == code ? row : seek(nfc_excluded, STACK__COUNT(nfc_excluded), key);
}

/* The one character for the two, or 0. */
static uint32_t compose(uint32_t first, uint32_t second)
{
    if (first - LEADING < LEADINGS && second - VOWEL < VOWELS)
        return SYLLABLE + ((first - LEADING) * VOWELS + second - VOWEL) * TRAILINGS;
    if (first - SYLLABLE < LEADINGS * VOWELS * TRAILINGS && (first - SYLLABLE) % TRAILINGS == 0 &&
        second - BEFORE_TRAILING - 1 < TRAILINGS - 1)
        return first + second - BEFORE_TRAILING;
    uint64_t wanted = pack(0, first, second);
    for (size_t low = 0, high = STACK__COUNT(nfc_by_pair); low < high;) {
        size_t middle = low + (high - low) / 2;
        uint64_t row = nfc_composed[nfc_by_pair[middle]], pair = row % pack(1, 0, 0);
        if (pair == wanted)
            return field(row, 0);
        if (pair < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

/* A mark joins the first character unless one of its class stays between them. */
static void join_marks(cluster *open)
{
    uint32_t *codes = open->codes;
    size_t kept = 1;
    if (open->count < 2 || class_of(codes[0]))
        return;
    for (size_t i = 1; i < open->count; i++) {
        bool blocked = kept > 1 && class_of(codes[kept - 1]) == class_of(codes[i]);
        uint32_t joined = blocked ? 0 : compose(codes[0], codes[i]);
        if (joined)
            codes[0] = joined;
        else
            codes[kept++] = codes[i];
    }
    open->count = kept;
}

/* Ends the cluster before a character that is no mark, which starts the next one. */
static void start_cluster(cluster *open, uint32_t code)
{
    join_marks(open);
    uint32_t joined = open->count == 1 ? compose(open->codes[0], code) : 0;
    for (size_t i = 0; !joined && i < open->count; i++) {
        char bytes[4];
        stack__buffer_append(&open->out, bytes, stack__utf8_encode(bytes, open->codes[i]));
    }
    open->codes[0] = joined ? joined : code;
    open->count = 1;
}

static void add(cluster *open, uint32_t code)
{
    uint64_t row = pair_of(code);
    if (field(row, 0) == code) {
        add(open, field(row, 1));
        if (field(row, 2))
            add(open, field(row, 2));
        return;
    }
    uint32_t rank = class_of(code);
    if (rank == 0) {
        start_cluster(open, code);
        return;
    }
    if (open->count && open->count - !class_of(open->codes[0]) == MAX_MARKS)
        start_cluster(open, JOINER);
    size_t at = open->count++;
    for (; at > 0 && class_of(open->codes[at - 1]) > rank; at--)
        open->codes[at] = open->codes[at - 1];
    open->codes[at] = code;
}

stack__text stack__nfc(stack__arena *arena, const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    stack__text result = {text, length};
    size_t plain = 0;
    while (plain < length && bytes[plain] < FIRST_MARK_LEAD)
        plain++;
    if (plain == length)
        return result;

    cluster open = {0};
    for (size_t at = 0; at < length;) {
        uint32_t code;
        at += stack__utf8_decode(&code, text + at, length - at);
        add(&open, code);
    }
    start_cluster(&open, 0);

    const stack__buffer *out = &open.out;
    arena->failed |= out->failed;
    if (!out->failed && stack__compare_text(out->data, out->length, text, length) != 0) {
        const char *copy = stack__arena_copy(arena, out->data, out->length);
        if (copy)
            result = (stack__text){copy, out->length};
    }
    stack__buffer_free(&open.out);
    return result;
}
