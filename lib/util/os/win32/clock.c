#include "util/os/clock.h"

#include "util/os/win32/clock.h"

#include <stdio.h>
#include <windows.h>

enum {
    TICKS_PER_SECOND = 10000000
};

static int64_t ticks_since_1970(FILETIME time)
{
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) -
           STACK__TICKS_AT_1970;
}

int64_t stack__clock_now_ms(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return now.QuadPart / rate.QuadPart * 1000 +
           now.QuadPart % rate.QuadPart * 1000 / rate.QuadPart;
}

int64_t stack__clock_calendar_us(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return ticks_since_1970(now) / 10;
}

/* These two avoid the C library's calendar, which ends in the year 3000. */
void stack__utc_text(char text[STACK__UTC_TEXT_SIZE], int64_t seconds)
{
    uint64_t ticks = (uint64_t)seconds * TICKS_PER_SECOND + STACK__TICKS_AT_1970;
    SYSTEMTIME parts;
    text[0] = '\0';
    if (FileTimeToSystemTime(&(FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)}, &parts))
        snprintf(text, STACK__UTC_TEXT_SIZE, "%d-%02d-%02dT%02d:%02d:%02d", parts.wYear,
                 parts.wMonth % 100, parts.wDay % 100, parts.wHour % 100, parts.wMinute % 100,
                 parts.wSecond % 100);
}

int64_t stack__utc_seconds(struct tm parts)
{
    /* Only the month is converted, so that a leap second is no error. */
    const SYSTEMTIME month = {
        .wYear = (WORD)(parts.tm_year + 1900), .wMonth = (WORD)(parts.tm_mon + 1), .wDay = 1};
    FILETIME start;
    if (!SystemTimeToFileTime(&month, &start))
        return -1;
    int64_t hours = (int64_t)(parts.tm_mday - 1) * 24 + parts.tm_hour;
    return ticks_since_1970(start) / TICKS_PER_SECOND + (hours * 60 + parts.tm_min) * 60 +
           parts.tm_sec;
}
