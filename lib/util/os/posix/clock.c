#include "util/os/clock.h"

static int64_t microseconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t stack__clock_now_ms(void)
{
    return microseconds_on(CLOCK_MONOTONIC) / 1000;
}

int64_t stack__clock_calendar_us(void)
{
    return microseconds_on(CLOCK_REALTIME);
}

void stack__utc_text(char text[STACK__UTC_TEXT_SIZE], int64_t seconds)
{
    struct tm parts;
    time_t moment = (time_t)seconds;
    text[0] = '\0';
    if (gmtime_r(&moment, &parts))
        strftime(text, STACK__UTC_TEXT_SIZE, "%Y-%m-%dT%H:%M:%S", &parts);
}

int64_t stack__utc_seconds(struct tm parts)
{
    return timegm(&parts);
}
