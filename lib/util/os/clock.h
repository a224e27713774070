#ifndef STACK_UTIL_OS_CLOCK_H
#define STACK_UTIL_OS_CLOCK_H

#include <stdint.h>
#include <time.h>

enum {
    STACK__UTC_TEXT_SIZE = 32
};

/* Milliseconds on a clock that never goes back. */
int64_t stack__clock_now_ms(void);
/* Microseconds since 1970, by the calendar. */
int64_t stack__clock_calendar_us(void);

/* Between seconds since 1970 and UTC. The text is "2030-01-31T23:59:59". */
void stack__utc_text(char text[STACK__UTC_TEXT_SIZE], int64_t seconds);
int64_t stack__utc_seconds(struct tm parts);

#endif
