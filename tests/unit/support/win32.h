/* For the tests that call Windows themselves. */
#ifndef TESTS_SUPPORT_WIN32_H
#define TESTS_SUPPORT_WIN32_H

#include <winsock2.h>

#include <windows.h>

typedef struct test_wide_text {
    wchar_t units[2048];
} test_wide_text;

test_wide_text test_widen(const char *text);

/* Lasts to the end of the expression. */
#define WIDE(text) (test_widen(text).units)

#endif
