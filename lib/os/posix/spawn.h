#ifndef STACK_OS_POSIX_SPAWN_H
#define STACK_OS_POSIX_SPAWN_H

#include "os/child.h"

#include <sys/types.h>

/* Starts the program with the given standard streams, each -1 for the request's default, and no
 * other inherited descriptor or signal setting. Returns 0 or an errno value. */
int stack__posix_spawn(pid_t *pid, const stack__child_request *request, const int streams[3]);

#endif
