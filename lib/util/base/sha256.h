/* SHA-256, as FIPS 180-4 defines it, for libstack: neither libcurl nor jansson exports a hash, and
 * libcurl may be built on any TLS library. Programs that link OpenSSL use that one. */
#ifndef STACK_UTIL_BASE_SHA256_H
#define STACK_UTIL_BASE_SHA256_H

#include <stddef.h>
#include <stdint.h>

enum {
    STACK__SHA256_BLOCK = 64,
    STACK__SHA256_WORDS = 8
};

typedef struct stack__sha256_context {
    uint32_t state[STACK__SHA256_WORDS];
    unsigned char block[STACK__SHA256_BLOCK];
    uint64_t length;
} stack__sha256_context;

void stack__sha256_start(stack__sha256_context *hash);
void stack__sha256_add(stack__sha256_context *hash, const void *bytes, size_t length);
/* Leaves the digest in `state`, its first word first, and none of the input in `hash`. */
void stack__sha256_finish(stack__sha256_context *hash);

#endif
