/* Decompressing gzip as it arrives. */
#ifndef STACK_UTIL_NET_GZIP_H
#define STACK_UTIL_NET_GZIP_H

#include "util/base/buffer.h"

typedef struct stack__gunzip stack__gunzip;

/* NULL when memory runs out. */
stack__gunzip *stack__gunzip_new(void);
/* Appends what the next bytes stand for. Members may follow one another. Returns 0, EILSEQ for
 * damaged input, EFBIG at the buffer's limit, or ENOMEM. */
int stack__gunzip_append(stack__gunzip *gunzip, stack__buffer *out, const void *bytes,
                         unsigned length);
/* Whether the bytes so far end with a member's checksum. */
bool stack__gunzip_is_complete(const stack__gunzip *gunzip);
/* Accepts NULL. */
void stack__gunzip_free(stack__gunzip *gunzip);

#endif
