#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <check.h>
#include <stdint.h>

enum {
    /* For a test's threads; ThreadSanitizer takes a megabyte of it. */
    TEST_STACK_SIZE = 4 << 20,
    /* For what must happen at once, so that a busy machine fails no test. */
    TEST_PATIENCE_MS = 60000
};

/* Each test executable defines this; main.c runs it. */
Suite *test_suite(void);

/* A seeded generator (xorshift64*), so that property tests repeat on every platform. */
static inline uint32_t test_random(uint64_t *state)
{
    *state ^= *state >> 12;
    *state ^= *state << 25;
    *state ^= *state >> 27;
    return (uint32_t)((*state * 0x2545F4914F6CDD1DULL) >> 32);
}

#endif
