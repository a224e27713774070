#include "plugin/value/number.h"

#include "util/base/json.h"
#include "util/base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Past these, only whether more digits follow can change the nearest double. */
    DECISIVE_DIGITS = 768,
    /* Enough for 2^54 x 5^1127, which has the digits of the least double's bounds. */
    EXPANDED_DIGITS = 810,
    /* A double keeps any decimal of the first length, and any double survives the second. */
    SURE_DIGITS = 15,
    ENOUGH_DIGITS = 17,
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1023
};

/* A number as 0.DIGITS x 10^exponent, with no zero at either end. The digits may hold a point. */
typedef struct decimal {
    const char *digits, *end;
    long long exponent;
    bool negative;
} decimal;

bool stack__number_valid(const char *text, size_t length)
{
    stack__json json;
    if (!stack__json_parse(&json, text, length, NULL) || json.kind != STACK__JSON_NUMBER ||
        json.length != length)
        return false;
    for (size_t i = 0; i < length; i++)
        if (text[i] == 'e' || text[i] == 'E')
            return length - i - 1 - (text[i + 1] == '+' || text[i + 1] == '-') <= 5;
    return true;
}

bool stack__number_is_finite(const char *text)
{
    return text[*text == '-'] != 'i';
}

static decimal split(const char *text)
{
    decimal number = {.negative = *text == '-'};
    const char *start = text + number.negative;
    const char *point = start + strcspn(start, ".eE");
    number.end = point + strcspn(point, "eE");
    number.digits = start + strspn(start, "0.");
    if (number.digits == number.end)
        return (decimal){.digits = start, .end = start};
    number.exponent = (point - number.digits) + (number.digits > point) +
                      (*number.end ? strtol(number.end + 1, NULL, 10) : 0);
    while (number.end[-1] == '0' || number.end[-1] == '.')
        number.end--;
    return number;
}

/* The next digit as a character, or 0 after the last. */
static int next_digit(decimal *number)
{
    if (number->digits == number->end)
        return 0;
    number->digits += *number->digits == '.';
    return (unsigned char)*number->digits++;
}

bool stack__number_equal(const char *a, const char *b)
{
    decimal left = split(a), right = split(b);
    if (left.negative != right.negative || left.exponent != right.exponent)
        return false;
    for (int digit = 1; digit;) {
        digit = next_digit(&left);
        if (digit != next_digit(&right))
            return false;
    }
    return true;
}

/* -2 and 2 for the infinities. */
static int sign_of(const char *text, decimal number)
{
    int size = stack__number_is_finite(text) ? number.digits != number.end : 2;
    return number.negative ? -size : size;
}

int stack__number_compare(const char *a, const char *b)
{
    decimal left = split(a), right = split(b);
    int sign = sign_of(a, left);
    if (sign != sign_of(b, right))
        return sign - sign_of(b, right);
    if (left.exponent != right.exponent)
        return left.exponent < right.exponent ? -sign : sign;
    for (;;) {
        int digit = next_digit(&left), other = next_digit(&right);
        if (digit != other || !digit)
            return sign * (digit - other);
    }
}

uint64_t stack__number_hash(const char *text)
{
    decimal number = split(text);
    uint64_t hash = (uint64_t)number.exponent * 2 + number.negative + 1;
    for (int digit; (digit = next_digit(&number)) != 0;)
        hash = (hash * 0x9E3779B97F4A7C15U) ^ (uint64_t)digit;
    return hash;
}

const char *stack__number_spell_out(stack__arena *arena, const char *text)
{
    decimal number = split(text);
    size_t room = (size_t)(number.end - number.digits) + (size_t)llabs(number.exponent);
    char *spelt = stack__arena_text(arena, room + sizeof "-0."), *end = spelt;
    if (!spelt)
        return NULL;
    if (number.negative)
        *end++ = '-';
    if (number.exponent <= 0)
        *end++ = '0';
    for (long long place = 0; place < number.exponent; place++) {
        int digit = next_digit(&number);
        *end++ = (char)(digit ? digit : '0');
    }
    if (number.digits != number.end)
        *end++ = '.';
    for (long long place = number.exponent; place < 0; place++)
        *end++ = '0';
    for (int digit; (digit = next_digit(&number)) != 0;)
        *end++ = (char)digit;
    *end = '\0';
    return spelt;
}

bool stack__number_to_int(const char *text, int64_t *result)
{
    decimal number = split(text);
    if (!stack__number_is_finite(text))
        return false;
    int64_t value = 0;
    for (long long place = 0; place < number.exponent; place++) {
        int character = next_digit(&number);
        int digit = character ? character - '0' : 0;
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, number.negative ? -digit : digit, &value))
            return false;
    }
    *result = value;
    return next_digit(&number) == 0;
}

/* A provider may have called setlocale, so strtod is given no decimal point to misread. */
double stack__number_to_double(const char *text)
{
    if (!stack__number_is_finite(text))
        return *text == '-' ? -HUGE_VAL : HUGE_VAL;
    char whole[DECISIVE_DIGITS + STACK__DOUBLE_TEXT_SIZE] = "0";
    decimal number = split(text);
    int count = 0;
    for (int digit; count <= DECISIVE_DIGITS && (digit = next_digit(&number)) != 0; count++)
        whole[count + 1] = (char)(count < DECISIVE_DIGITS ? digit : '1');
    snprintf(whole + count + 1, sizeof whole - (size_t)count - 1, "e%lld", number.exponent - count);
    double size = strtod(whole, NULL);
    return *text == '-' ? -size : size;
}

/* What stands between the digits is the locale's decimal point. */
static void mend_point(char *text)
{
    char *point = text + strspn(text, "-" STACK__DIGITS);
    if (*point && *point != 'e') {
        const char *fraction = point + strcspn(point, STACK__DIGITS);
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
}

/* Returns the precision that it took. */
static int write_shortest(char text[STACK__DOUBLE_TEXT_SIZE], double number)
{
    int digits = SURE_DIGITS - 1;
    do
        snprintf(text, STACK__DOUBLE_TEXT_SIZE, "%.*g", ++digits, number);
    while (digits < ENOUGH_DIGITS && strtod(text, NULL) != number);
    if (stack__double_is_finite(number))
        mend_point(text);
    return digits;
}

void stack__number_from_double(char text[STACK__DOUBLE_TEXT_SIZE], double number)
{
    write_shortest(text, number);
}

/* The decimal digits of mantissa x 2^exponent, lowest first and without a point, into zeroed
 * memory. Returns how many there are. */
static int expand(unsigned char digits[EXPANDED_DIGITS], uint64_t mantissa, int exponent)
{
    int count = 0;
    for (; mantissa; mantissa /= 10)
        digits[count++] = (unsigned char)(mantissa % 10);
    /* Halving has the digits of multiplying by five. */
    for (int steps = abs(exponent); steps > 0;) {
        uint64_t factor = 1, carry = 0;
        for (; steps > 0 && factor < UINT64_MAX / 100; steps--)
            factor *= exponent < 0 ? 5 : 2;
        int at = 0;
        for (; at < count || carry; at++, carry /= 10) {
            carry += digits[at] * factor;
            digits[at] = (unsigned char)(carry % 10);
        }
        count = at;
    }
    return count;
}

/* Terraform takes the fewest digits that lie within half a step of a 53-bit mantissa. Unlike in a
 * double, that step does not shrink below a power of two, and there are no subnormal numbers. */
void stack__number_as_terraform(char text[STACK__DOUBLE_TEXT_SIZE], double number)
{
    const uint64_t leading_bit = UINT64_C(1) << FRACTION_BITS;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint64_t mantissa = bits % leading_bit;
    int biased = (int)(bits / leading_bit % 2048);
    bool is_long = write_shortest(text, number) > SURE_DIGITS;
    if (biased ? mantissa || !is_long : !mantissa)
        return;

    int exponent = (biased ? biased : 1) - EXPONENT_BIAS - FRACTION_BITS;
    for (mantissa |= biased ? leading_bit : 0; mantissa < leading_bit; mantissa *= 2)
        exponent--;
    unsigned char lower[EXPANDED_DIGITS] = {0}, upper[EXPANDED_DIGITS] = {0};
    expand(lower, 2 * mantissa - 1, exponent - 1);
    int count = expand(upper, 2 * mantissa + 1, exponent - 1), digits = 1;
    while (digits < ENOUGH_DIGITS && lower[count - digits] == upper[count - digits])
        digits++;
    snprintf(text, STACK__DOUBLE_TEXT_SIZE, "%.*g", digits, number);
    mend_point(text);
}
