/* Between UTF-8 and the UTF-16 that Windows speaks. An `int` result is 0 or an errno value. */
#ifndef STACK_UTIL_OS_WIN32_TEXT_H
#define STACK_UTIL_OS_WIN32_TEXT_H

#include "util/base/buffer.h"

#include <wchar.h>

/* Both append. Text that is not UTF-8 gives EILSEQ, and half a UTF-16 pair becomes U+FFFD. */
int stack__win32_widen(stack__buffer *wide, const char *text, size_t length);
int stack__win32_narrow(stack__buffer *text, const wchar_t *wide, size_t count);

/* Makes room for `count` more characters and a NUL, and returns where they go; or NULL. */
wchar_t *stack__win32_wide_buffer(stack__buffer *wide, size_t count);
/* What stack__win32_widen has filled, as a string. */
wchar_t *stack__win32_wide_text(const stack__buffer *wide);

/* A UTF-8 copy that lasts as long as the process, made once for each text; or NULL. */
const char *stack__win32_lasting_text(const wchar_t *wide, size_t count);

#endif
