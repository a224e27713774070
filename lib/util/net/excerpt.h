/* Quoting a server or libcurl without repeating a secret that they echo. */
#ifndef STACK_UTIL_NET_EXCERPT_H
#define STACK_UTIL_NET_EXCERPT_H

#include "util/base/buffer.h"
#include "util/base/text.h"

enum {
    STACK__EXCERPT_SIZE = 512,
    /* A value may be a secret, but hiding one like "true" would only garble the text. */
    STACK__SHORTEST_HIDDEN_VALUE = 6
};

/* Which of the bytes that an excerpt can show lie in a secret. Matching sees all of the text, so
 * a secret that crosses the cut is found too. */
typedef struct stack__mask {
    const char *text;
    size_t length;
    bool hidden[STACK__EXCERPT_SIZE];
    stack__buffer scratch;
} stack__mask;

/* Borrows the text, and trims it. */
void stack__mask_start(stack__mask *over, const char *text, size_t length);
/* Hides a secret in any case; a short one only where it is not part of a word. */
void stack__mask_cover(stack__mask *over, const char *secret, size_t length);
/* Likewise, and also as it would stand in JSON. */
void stack__mask_cover_both_forms(stack__mask *over, const char *secret, size_t length);
/* Writes the start of the text on one line, and frees the mask. False, with nothing in `out`, if
 * memory ran out. */
bool stack__mask_finish(stack__mask *over, char out[STACK__EXCERPT_SIZE]);

#endif
