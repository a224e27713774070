/* SHA-256, and the package hash of Terraform's lock files. */
#ifndef STACK_STACKCTL_COMMON_DIGEST_H
#define STACK_STACKCTL_COMMON_DIGEST_H

#include "stackctl/common/files.h"

enum {
    STACK__SHA256_HEX_LENGTH = 64
};

/* Gives its bytes to `sink`. */
typedef bool stack__source(stack__job *job, void *source, stack__sink *sink, void *context);

/* In hexadecimal. */
const char *stack__sha256(stack__job *job, stack__source *produce, void *source);
const char *stack__sha256_file(stack__job *job, const char *path);
const char *stack__hex(stack__job *job, const unsigned char *bytes, size_t length);

/* A line of `sha256sum` output. */
const char *stack__sum_line(stack__job *job, const char *sha256, const char *name);

/* "h1:...", from the sum line of each file in a package. Sorts the lines. */
const char *stack__package_hash(stack__job *job, stack__strings *sum_lines);

#endif
