/* The multipart MIME document, before gzip and base64. */
#ifndef CLOUDINIT_DOCUMENT_H
#define CLOUDINIT_DOCUMENT_H

#include "base/text.h"

struct part {
    stack__text content, content_type;
    stack__text filename, merge_type; /* Left out when empty. */
    bool base64;
};

struct document {
    stack__text boundary;
    const struct part *parts;
    size_t part_count;
};

/* Standard, padded base64 of up to 1 GiB. Returns its length; unless `output` is NULL, writes that
 * much and a NUL. */
size_t base64_encode(char *output, stack__text text);

/* The number of writes in which the original hands the document to gzip. */
size_t document_piece_count(const struct document *document);
size_t document_length(const struct document *document);
/* Writes the document, and the offset at which each piece ends. */
void document_write(char *output, size_t *piece_ends, const struct document *document);
/* Whether the two would be written from the same pieces. */
bool document_equal(const struct document *a, const struct document *b);

#endif
