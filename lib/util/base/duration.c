#include "util/base/duration.h"

#include <stdbool.h>
#include <string.h>

enum {
    HOUR_MS = 60 * 60 * 1000,
    MAX_HOURS = 8760
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Not strtod, which also takes signs, exponents and "inf". */
static bool take_amount(const char **text, double *amount)
{
    const char *at = *text;
    double whole = 0, scale = 1;
    for (; is_digit(*at); at++)
        whole = whole * 10 + (*at - '0');
    if (at[0] == '.' && is_digit(at[1])) {
        for (at++; is_digit(*at); at++) {
            scale /= 10;
            whole += scale * (*at - '0');
        }
    }
    bool found = at != *text;
    *text = at;
    *amount = whole;
    return found;
}

/* In milliseconds; 0 for none. */
static int take_unit(const char **text)
{
    static const struct {
        const char *name;
        int ms;
    } units[] = {{"ms", 1}, {"s", 1000}, {"m", 60 * 1000}, {"h", HOUR_MS}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        size_t length = strlen(units[i].name);
        if (strncmp(*text, units[i].name, length) == 0) {
            *text += length;
            return units[i].ms;
        }
    }
    return 0;
}

int64_t stack__duration_ms(const char *text, size_t length)
{
    double total = 0;
    for (const char *end = text + length; text < end;) {
        double amount = 0;
        int unit = take_amount(&text, &amount) ? take_unit(&text) : 0;
        if (!unit)
            return 0;
        total += amount * unit;
    }
    return total <= (double)MAX_HOURS * (double)HOUR_MS ? (int64_t)(total + 0.5) : 0;
}
