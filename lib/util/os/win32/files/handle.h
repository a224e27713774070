/* Opening files, and what lies behind a descriptor. An `int` result is as in os/file.h. */
#ifndef STACK_UTIL_OS_WIN32_FILES_HANDLE_H
#define STACK_UTIL_OS_WIN32_FILES_HANDLE_H

#include "util/os/file.h"

#include <windows.h>

typedef struct stack__win32_opening {
    DWORD access, disposition, flags;
    bool is_private; /* If it is created. */
} stack__win32_opening;

/* Both open a folder too, and let others read, write and delete. The second takes a name in an open
 * folder, and gives ENOENT for one that Windows would read more into. */
int stack__win32_open(int *fd, const char *path, stack__win32_opening how);
int stack__win32_open_in(int *fd, int folder, const char *name, DWORD access, bool follow);

/* The handle stays the descriptor's. */
HANDLE stack__win32_handle(int fd);
/* Closes the handle if it fails. */
int stack__win32_adopt(int *fd, HANDLE handle);

/* A link that was opened itself is neither a file nor a folder. */
stack__fs_kind stack__win32_kind(HANDLE handle);
/* Closes `fd` and returns `otherwise` unless it is of this kind. */
int stack__win32_expect(int *fd, stack__fs_kind kind, int otherwise);

#endif
