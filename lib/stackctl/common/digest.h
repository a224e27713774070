/* SHA-256, and the package hash of Terraform's lock files. */
#ifndef STACK_STACKCTL_COMMON_DIGEST_H
#define STACK_STACKCTL_COMMON_DIGEST_H

#include "stackctl/common/files.h"

enum {
    SHA256_HEX_LENGTH = 64
};

/* Gives its bytes to `sink`. */
typedef bool byte_source(job_context *job, void *source, byte_sink *sink, void *context);

/* In hexadecimal. */
const char *digest_sha256(job_context *job, byte_source *produce, void *source);
const char *digest_file(job_context *job, const char *path);
const char *digest_hex(job_context *job, const unsigned char *bytes, size_t length);

/* A line of `sha256sum` output. */
const char *digest_sum_line(job_context *job, const char *sha256, const char *name);

/* "h1:...", from the sum line of each file in a package. Sorts the lines. */
const char *digest_package(job_context *job, string_list *sum_lines);

#endif
