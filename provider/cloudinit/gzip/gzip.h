/* A gzip encoder whose output equals that of hashicorp/cloudinit 2.4.0, which no zlib setting
 * gives. The output is frozen: it becomes a machine's user data, where one changed byte replaces
 * the machine. */
#ifndef CLOUDINIT_GZIP_H
#define CLOUDINIT_GZIP_H

#include <stddef.h>
#include <stdint.h>

#define GZIP_MAX_INPUT ((size_t)1 << 30)

/* The original compresses a stream, and where one write ended and the next began decides when its
 * window slides. So the input is text together with the offsets at which its pieces end. */
struct gzip_input {
    const uint8_t *text;
    const size_t *piece_ends; /* Ascending; the last is the length of the text. */
    size_t piece_count;
};

/* The room that gzip_compress needs for a text of `length` bytes. */
size_t gzip_bound(size_t length);
/* Returns the size of the output, or 0 if memory ran out or the text exceeds GZIP_MAX_INPUT. */
size_t gzip_compress(uint8_t *output, const struct gzip_input *input);

#endif
