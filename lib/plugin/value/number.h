/* Numbers are kept as decimal text in JSON's grammar, because Terraform's have 512 bits. */
#ifndef STACK_PLUGIN_VALUE_NUMBER_H
#define STACK_PLUGIN_VALUE_NUMBER_H

#include "util/base/arena.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    STACK__DOUBLE_TEXT_SIZE = 32
};

/* Exponents stop at five digits: Terraform writes numbers out in full. */
bool stack__number_valid(const char *text, size_t length);

/* The rest take valid, NUL-terminated text, or "inf" or "-inf". */
bool stack__number_is_finite(const char *text);
bool stack__number_equal(const char *a, const char *b);
/* Negative, zero or positive as `a` is less than, equal to or greater than `b`. */
int stack__number_compare(const char *a, const char *b);
/* The same for numbers that are equal. */
uint64_t stack__number_hash(const char *text);
/* The number as Terraform makes a string of it, with no exponent and no needless zero. NULL
 * when memory runs out. */
const char *stack__number_spell_out(stack__arena *arena, const char *text);
/* False unless the number is whole and fits. */
bool stack__number_to_int(const char *text, int64_t *result);
double stack__number_to_double(const char *text);

/* mingw's isfinite and isnan draw a conversion warning for every double. */
static inline bool stack__double_is_finite(double number)
{
    return __builtin_isfinite(number);
}

static inline bool stack__double_is_nan(double number)
{
    return __builtin_isnan(number);
}

/* The shortest text that reads back as `number`, which is not NaN. */
void stack__number_from_double(char text[STACK__DOUBLE_TEXT_SIZE], double number);
/* The text by which Terraform stores and compares `number`. For some powers of two it reads back
 * as the double below, and for a subnormal number it has more digits than it needs. */
void stack__number_as_terraform(char text[STACK__DOUBLE_TEXT_SIZE], double number);

#endif
