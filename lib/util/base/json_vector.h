/* Finding the bytes that matter in a JSON string, sixteen at a time. All vector code is here. */
#ifndef STACK_UTIL_BASE_JSON_VECTOR_H
#define STACK_UTIL_BASE_JSON_VECTOR_H

#include <stddef.h>

enum {
    STACK__JSON_BLOCK = 16
};

/* In each mask, the lowest bit stands for the block's first byte. */
typedef struct stack__json_marks {
    unsigned quotes, backslashes, controls, non_ascii;
} stack__json_marks;

/* The plain twin, which also serves the end of a text: bytes past `count` are taken for NUL. */
static inline stack__json_marks stack__json_mark_bytes(const char *at, size_t count)
{
    stack__json_marks marks = {.controls = 0xFFFFU << count & 0xFFFFU};
    for (size_t i = 0; i < count; i++) {
        unsigned char byte = (unsigned char)at[i];
        marks.quotes |= (unsigned)(byte == '"') << i;
        marks.backslashes |= (unsigned)(byte == '\\') << i;
        marks.controls |= (unsigned)(byte < ' ') << i;
        marks.non_ascii |= (unsigned)(byte >= 0x80) << i;
    }
    return marks;
}

/* Every amd64 has SSE2 and every arm64 has NEON, so nothing is chosen at run time. */
#if defined(__SSE2__)
#include <emmintrin.h>

static inline stack__json_marks stack__json_mark_block(const char *at)
{
    __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
    __m128i capped = _mm_min_epu8(bytes, _mm_set1_epi8(' ' - 1));
    return (stack__json_marks){
        .quotes = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"'))),
        .backslashes = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))),
        .controls = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, capped)),
        .non_ascii = (unsigned)_mm_movemask_epi8(bytes)};
}
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#include <arm_neon.h>

/* NEON cannot gather bits, so each match is cut down to its own bit, and neighbours are added. */
static inline stack__json_marks stack__json_mark_block(const char *at)
{
    const uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bytes = vld1q_u8((const uint8_t *)at);
    uint8x16_t quotes = vandq_u8(bits, vceqq_u8(bytes, vdupq_n_u8('"')));
    uint8x16_t backslashes = vandq_u8(bits, vceqq_u8(bytes, vdupq_n_u8('\\')));
    uint8x16_t controls = vandq_u8(bits, vcltq_u8(bytes, vdupq_n_u8(' ')));
    uint8x16_t non_ascii = vandq_u8(bits, vcgeq_u8(bytes, vdupq_n_u8(0x80)));
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(quotes, backslashes), vpaddq_u8(controls, non_ascii));
    uint64_t masks = vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
    return (stack__json_marks){.quotes = (uint16_t)masks,
                               .backslashes = (uint16_t)(masks >> 16),
                               .controls = (uint16_t)(masks >> 32),
                               .non_ascii = (uint16_t)(masks >> 48)};
}
#else
static inline stack__json_marks stack__json_mark_block(const char *at)
{
    return stack__json_mark_bytes(at, STACK__JSON_BLOCK);
}
#endif

#endif
