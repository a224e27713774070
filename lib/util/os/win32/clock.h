#ifndef STACK_UTIL_OS_WIN32_CLOCK_H
#define STACK_UTIL_OS_WIN32_CLOCK_H

#include <stdint.h>

/* Windows counts tenths of a microsecond since 1601. */
#define STACK__TICKS_AT_1970 INT64_C(116444736000000000)

#endif
