/* The rules for ASCII text, none of which follows the host program's locale. */
#ifndef STACK_UTIL_BASE_TEXT_H
#define STACK_UTIL_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define STACK__DIGITS "0123456789"
#define STACK__LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define STACK__LETTERS STACK__LOWER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Bytes that may hold NUL. */
typedef struct stack__text {
    const char *data;
    size_t length;
} stack__text;

static inline stack__text stack__text_from(const char *string)
{
    return (stack__text){string, strlen(string)};
}

/* The length of the byte-order mark that starts `text`, or 0. */
size_t stack__text_bom_length(const char *text, size_t length);

/* Narrows `text` to what lies between white space and byte-order marks. */
const char *stack__text_trim(const char *text, size_t *length);
/* Whether `text` is NULL, or trims to nothing. */
bool stack__text_is_blank(const char *text);

bool stack__text_has_prefix(const char *text, const char *prefix);
bool stack__text_has_prefix_nocase(const char *text, const char *prefix);
bool stack__text_has_suffix(const char *text, const char *suffix);
bool stack__text_has_only(const char *text, const char *allowed);
bool stack__text_has_control(const char *text);

char stack__ascii_lower(char c);
char stack__ascii_upper(char c);
/* Stops at the first difference, so one of the two may be a shorter C string. */
bool stack__text_equal_nocase(const char *a, const char *b, size_t length);
/* Orders by bytes, and a text before any that extends it. */
int stack__text_compare(const char *a, size_t a_length, const char *b, size_t b_length);
static inline int stack__text_order(stack__text a, stack__text b)
{
    return stack__text_compare(a.data, a.length, b.data, b.length);
}

/* The first place in `text` that holds `wanted`, which is not empty; or NULL. */
const char *stack__text_find(const char *text, size_t length, const char *wanted,
                             size_t wanted_length);
/* The length of `text`, or of the whole characters in its first `limit` bytes. */
size_t stack__text_length_within(const char *text, size_t limit);
/* The line that `at` is on, counted from 1. */
size_t stack__text_line_number(const char *text, const char *at);

/* Steps through a list with spaces between its words, which may be NULL. */
const char *stack__words_next(const char **list, size_t *length);
bool stack__words_have(const char *list, const char *word, size_t length);

#endif
