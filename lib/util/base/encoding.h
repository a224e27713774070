/* Text as editors and shells save it. Every text file that users give us comes through here. */
#ifndef STACK_UTIL_BASE_ENCODING_H
#define STACK_UTIL_BASE_ENCODING_H

#include "util/base/buffer.h"

/* Follows "FILE is ". It never quotes the text. */
typedef struct stack__encoding_error {
    char reason[96];
} stack__encoding_error;

/* Makes `text` UTF-8 with no byte-order mark and no NUL. It takes UTF-8, and UTF-16 (what
 * PowerShell's `>` writes) that starts with a mark or an ASCII character. A failure leaves the
 * bytes as they were, and `text->failed` says whether memory ran out. */
bool stack__text_decode(stack__buffer *text, stack__encoding_error *error);

#endif
