/* What some POSIX systems do in one call and others in several. linux/ or plain/ is behind this
 * header, and behind stack__socket_open, stack__socket_accept and stack__threads_share_heap.
 * Every new descriptor is closed in child programs, and failure sets errno. */
#ifndef STACK_UTIL_OS_POSIX_EXTENSIONS_H
#define STACK_UTIL_OS_POSIX_EXTENSIONS_H

#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <time.h>

bool stack__posix_pipe(int ends[2]);
/* Like a pipe that does not block; both ends may be one descriptor. */
bool stack__posix_event(int ends[2]);

/* A folder to search, or -1. On Linux it need not be readable. */
int stack__posix_open_for_search(const char *folder);

/* posix_spawn, where the child gets no descriptor above its standard streams. `actions` have it
 * enter `directory` first, unless that is NULL. Returns 0 or an errno value. */
int stack__posix_spawn(pid_t *pid, const char *directory, const char *program,
                       posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,
                       char *const *arguments, char *const *environment);

/* Takes a signal of the blocked set that is pending. */
void stack__posix_discard_signal(const sigset_t *set);

/* The clock that a condition with these attributes will count by: a steady one, if possible. */
clockid_t stack__posix_choose_clock(pthread_condattr_t *attributes);

#endif
