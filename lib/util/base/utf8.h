#ifndef STACK_UTIL_BASE_UTF8_H
#define STACK_UTIL_BASE_UTF8_H

#include "util/base/buffer.h"

#include <stdint.h>

#define STACK__UTF8_REPLACEMENT "\xEF\xBF\xBD"

/* The length of the well-formed character that starts `text`, or 0. */
size_t stack__utf8_sequence(const char *text, size_t length);

/* Writes a Unicode scalar value, and returns its length. */
size_t stack__utf8_encode(char bytes[4], uint32_t code);

/* Reads the character that starts `text`, which is not empty, and returns its length. A byte that
 * starts none stands for U+FFFD, with a length of 1. */
size_t stack__utf8_decode(uint32_t *code, const char *text, size_t length);

/* Whether a terminal would obey this character and not show it: a C0 or C1 control other than tab
 * and newline, DEL, or a bidirectional embedding, override or isolate. All are below U+10000. */
bool stack__utf8_steers_terminal(uint32_t code);

/* How many bytes from the start are well-formed. */
size_t stack__utf8_span(const char *text, size_t length);
bool stack__utf8_valid(const char *text, size_t length);

/* Appends text with U+FFFD in place of each byte that starts no character. */
bool stack__utf8_append_lossy(stack__buffer *out, const char *text, size_t length);

/* Appends text that is safe in a message: ill-formed bytes, and characters that steer a terminal,
 * become U+FFFD. Carriage returns are dropped. */
bool stack__utf8_append_printable(stack__buffer *out, const char *text, size_t length);

#endif
