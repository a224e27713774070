/* Starting a program with fork and exec. posix_spawn cannot give a child its own limit on
 * descriptors, and lowering ours around it would fail the other threads. */
#ifndef STACK_UTIL_OS_POSIX_CHILD_EXEC_H
#define STACK_UTIL_OS_POSIX_CHILD_EXEC_H

#include "util/os/child.h"

#include <sys/types.h>

typedef struct stack__exec_plan {
    const stack__child_request *request;
    const char *program; /* From `directory`, if it is relative. */
    const char *const *environment;
    int directory;      /* Or AT_FDCWD. */
    const int *streams; /* As for stack__native_spawn. */
} stack__exec_plan;

/* Returns 0 once the program runs, or an errno value. */
int stack__exec_start(pid_t *pid, const stack__exec_plan *plan);

#endif
