/* RFC 3339 times. strptime follows the locale and knows neither fractions nor offsets. */
#include "stack/timestamp.h"

#include "util/base/text.h"
#include "util/os/clock.h"

#include <string.h>

/* In `pattern`, 0 stands for any digit. */
static bool starts_like(const char *text, const char *pattern)
{
    for (; *pattern; text++, pattern++)
        if (*pattern == '0' ? *text < '0' || *text > '9' : stack__ascii_lower(*text) != *pattern)
            return false;
    return true;
}

static int two_digits(const char *text)
{
    return (text[0] - '0') * 10 + (text[1] - '0');
}

bool stack__timestamp_parse(int64_t *seconds, const char *text)
{
    static const char pattern[] = "0000-00-00t00:00:00";
    if (!starts_like(text, pattern))
        return false;
    struct tm parts = {.tm_year = two_digits(text) * 100 + two_digits(text + 2) - 1900,
                       .tm_mon = two_digits(text + 5) - 1,
                       .tm_mday = two_digits(text + 8),
                       .tm_hour = two_digits(text + 11),
                       .tm_min = two_digits(text + 14),
                       .tm_sec = two_digits(text + 17)};
    const char *zone = text + strlen(pattern);
    if (*zone == '.')
        zone += 1 + strspn(zone + 1, STACK__DIGITS);
    int offset = 0;
    if (starts_like(zone, "+00:00") || starts_like(zone, "-00:00"))
        offset = (*zone == '-' ? -60 : 60) * (two_digits(zone + 1) * 60 + two_digits(zone + 4));
    else if (!starts_like(zone, "z"))
        return false;
    *seconds = stack__utc_seconds(parts) - offset;
    return true;
}
