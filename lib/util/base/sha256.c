#include "util/base/sha256.h"

#include "util/base/wipe.h"

#include <string.h>

enum {
    ROUNDS = 64,
    BLOCK_WORDS = 16,
    LENGTH_SIZE = 8
};

static const uint32_t round_constants[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate(uint32_t word, unsigned bits)
{
    return word >> bits | word << (32 - bits);
}

static void expand(uint32_t schedule[ROUNDS], const unsigned char *block)
{
    for (size_t i = 0; i < BLOCK_WORDS; i++, block += 4)
        schedule[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 |
                      (uint32_t)block[2] << 8 | block[3];
    for (size_t i = BLOCK_WORDS; i < ROUNDS; i++) {
        uint32_t far = schedule[i - 15], near = schedule[i - 2];
        schedule[i] = schedule[i - 16] + schedule[i - 7] +
                      (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) +
                      (rotate(near, 17) ^ rotate(near, 19) ^ near >> 10);
    }
}

/* The letters are those of the standard's section 6.2.2. */
static void compress(stack__sha256_context *hash)
{
    uint32_t schedule[ROUNDS], *state = hash->state;
    expand(schedule, hash->block);
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (size_t i = 0; i < ROUNDS; i++) {
        uint32_t t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) +
                      round_constants[i] + schedule[i];
        uint32_t t2 =
            (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g;
        g = f;
        f = e;
        e = d + t1;
        d = c;
        c = b;
        b = a;
        a = t1 + t2;
    }
    const uint32_t result[] = {a, b, c, d, e, f, g, h};
    for (size_t i = 0; i < STACK__SHA256_WORDS; i++)
        state[i] += result[i];
    stack__wipe(schedule, sizeof schedule);
}

void stack__sha256_start(stack__sha256_context *hash)
{
    *hash = (stack__sha256_context){.state = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                              0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};
}

void stack__sha256_add(stack__sha256_context *hash, const void *bytes, size_t length)
{
    const unsigned char *next = bytes;
    while (length > 0) {
        size_t used = (size_t)(hash->length % STACK__SHA256_BLOCK);
        size_t room = STACK__SHA256_BLOCK - used, taken = length < room ? length : room;
        memcpy(hash->block + used, next, taken);
        hash->length += taken;
        next += taken;
        length -= taken;
        if (taken == room)
            compress(hash);
    }
}

void stack__sha256_finish(stack__sha256_context *hash)
{
    static const unsigned char padding[STACK__SHA256_BLOCK] = {0x80};
    unsigned char bits[LENGTH_SIZE];
    for (size_t i = 0; i < LENGTH_SIZE; i++)
        bits[i] = (unsigned char)(hash->length * 8 >> (56 - 8 * i));
    /* From 1 to 64 bytes of padding, so that the length ends a block. */
    stack__sha256_add(hash, padding,
                      STACK__SHA256_BLOCK -
                          (size_t)((hash->length + LENGTH_SIZE) % STACK__SHA256_BLOCK));
    stack__sha256_add(hash, bits, sizeof bits);
    stack__wipe(hash->block, sizeof hash->block);
}
