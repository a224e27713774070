#ifndef STACK_UTIL_OS_WIN32_PROBLEM_H
#define STACK_UTIL_OS_WIN32_PROBLEM_H

#include <windows.h>

/* A Windows or Winsock error as the errno value that callers test for, or else as a number that
 * only stack__problem_text knows. Never 0. */
int stack__win32_problem(DWORD code);

/* 0 after a call that succeeded, and otherwise the problem of this thread's last error. */
int stack__win32_outcome(BOOL succeeded);

#endif
