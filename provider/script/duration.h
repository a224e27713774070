#ifndef SCRIPT_DURATION_H
#define SCRIPT_DURATION_H

#include <stdint.h>

#define DURATION_MAX_HOURS 8760

/* The milliseconds in text such as "90s", "1.5h" or "1h30m", with the units ms, s, m and h.
 * Returns 0 unless that is between 1 ms and DURATION_MAX_HOURS. */
int64_t duration_ms(const char *text);

#endif
