/* What some POSIX systems do in one call and others in several. linux/ or plain/ is behind this
 * header, and behind stack__socket_open, stack__socket_accept and stack__threads_share_heap.
 * Every new descriptor is closed in child programs, and failure sets errno. */
#ifndef STACK_UTIL_OS_POSIX_EXTENSIONS_H
#define STACK_UTIL_OS_POSIX_EXTENSIONS_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>
#include <time.h>

bool stack__posix_pipe(int ends[2]);
/* Like a pipe that does not block; both ends may be one descriptor. */
bool stack__posix_event(int ends[2]);

/* A folder to search, or -1. On Linux it need not be readable. */
int stack__posix_open_for_search(const char *folder);

/* fork, at a moment when every descriptor of ours is close-on-exec. */
pid_t stack__posix_fork(void);
/* These two are for a child, before its exec. */
void stack__posix_close_from(int first);
void stack__posix_restore_limit(void);

/* How far the soft limit on descriptors is raised, if the hard one allows. */
extern const rlim_t stack__posix_most_descriptors;

/* Takes a signal of the blocked set that is pending. */
void stack__posix_discard_signal(const sigset_t *set);

/* The clock that a condition with these attributes will count by: a steady one, if possible. */
clockid_t stack__posix_choose_clock(pthread_condattr_t *attributes);

#endif
