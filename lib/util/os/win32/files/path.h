#ifndef STACK_UTIL_OS_WIN32_FILES_PATH_H
#define STACK_UTIL_OS_WIN32_FILES_PATH_H

#include "util/base/buffer.h"

/* What starts a path that Windows takes as it is, on a drive and on a share. */
#define STACK__VERBATIM "\\\\?\\"
#define STACK__VERBATIM_SHARE STACK__VERBATIM "UNC\\"

/* Append an absolute path in UTF-16, and return 0 or a problem. The second adds the prefix that a
 * long one needs, which programs and their folders cannot have. */
int stack__win32_full_path(stack__buffer *wide, const char *path);
int stack__win32_path(stack__buffer *wide, const char *path);

/* The same as the first, in UTF-8. */
int stack__win32_full_text(stack__buffer *out, const char *path);

/* Whether the path ends in this, in any letter case. */
bool stack__win32_has_ending(const char *path, const char *ending);

#endif
