/* What the other files here need and some POSIX systems lack. A port replaces the one file behind
 * this header. Every new descriptor is closed in child programs, and failure sets errno. */
#ifndef STACK_OS_POSIX_EXTENSIONS_H
#define STACK_OS_POSIX_EXTENSIONS_H

#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

bool stack__posix_pipe(int ends[2]);
/* Like a pipe that does not block; both ends may be one descriptor. */
bool stack__posix_event(int ends[2]);

/* Each gives a socket that does not block, or -1. */
int stack__posix_socket(int family, int type, int protocol);
int stack__posix_accept(int listener);

/* A folder that can be searched, and need not be readable; or -1. */
int stack__posix_open_for_search(const char *folder);

/* Has a child close what lies above its standard streams. Returns 0 or an errno value. */
int stack__posix_close_others(posix_spawn_file_actions_t *actions);

/* Takes a pending signal of the blocked set, if there is one. */
void stack__posix_discard_signal(const sigset_t *set);

/* When the file or its details last changed, in nanoseconds since 1970. */
int64_t stack__posix_changed_ns(const struct stat *status);

#endif
