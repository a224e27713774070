/* A new descriptor is marked close-on-exec a moment after it is made, and no child may start in
 * between. Hold this lock for either. */
#ifndef STACK_UTIL_OS_PLAIN_SPAWN_LOCK_H
#define STACK_UTIL_OS_PLAIN_SPAWN_LOCK_H

#include <stdbool.h>
#include <stddef.h>

void stack__spawn_lock(void);
void stack__spawn_unlock(void);
/* Marks the descriptors if they were `made`, unlocks, and returns `made`. It keeps errno. */
bool stack__spawn_mark_and_unlock(bool made, const int *fds, size_t count, int status_flags);

#endif
