/* The multipart MIME document, before gzip and base64. */
#ifndef CLOUDINIT_DOCUMENT_H
#define CLOUDINIT_DOCUMENT_H

#include "util/base/text.h"

enum encoding {
    ENCODING_UNSET,
    ENCODING_7BIT,
    ENCODING_BASE64,
};

struct part {
    stack__text content, content_type;
    stack__text filename, merge_type; /* Left out when empty. */
    size_t block;                     /* Its place among the blocks, before sorting. */
    enum encoding asked;              /* What its block says. */
    bool base64;                      /* How it is written. */
};

struct document {
    stack__text boundary;
    struct part *parts;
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
/* Sets `base64` on the parts that have that label in `written`, a text of this document. */
void document_read_encodings(struct document *document, stack__text written);
/* Whether the two are the same but for their parts' encodings. */
bool document_equal(const struct document *a, const struct document *b);

#endif
