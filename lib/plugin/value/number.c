#include "plugin/value/number.h"

#include "base/json.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Past these, only whether more digits follow can change the nearest double. */
    DECISIVE_DIGITS = 768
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

uint64_t stack__number_hash(const char *text)
{
    decimal number = split(text);
    uint64_t hash = (uint64_t)number.exponent * 2 + number.negative + 1;
    for (int digit; (digit = next_digit(&number)) != 0;)
        hash = (hash * 0x9E3779B97F4A7C15U) ^ (uint64_t)digit;
    return hash;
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

void stack__number_from_double(char text[STACK__DOUBLE_TEXT_SIZE], double number)
{
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, STACK__DOUBLE_TEXT_SIZE, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    /* What stands between the digits is the locale's decimal point. */
    char *point = text + strspn(text, "-" STACK__DIGITS);
    if (stack__double_is_finite(number) && *point && *point != 'e') {
        const char *fraction = point + strcspn(point, STACK__DIGITS);
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
}
