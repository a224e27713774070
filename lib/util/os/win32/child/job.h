#ifndef STACK_UTIL_OS_WIN32_CHILD_JOB_H
#define STACK_UTIL_OS_WIN32_CHILD_JOB_H

#include "util/os/common/native.h"

#include <windows.h>

/* Takes over a suspended process and lets it run, or ends it and returns a problem. */
int stack__win32_start_in_job(stack__native_process *child, const PROCESS_INFORMATION *made,
                              bool in_job);

#endif
