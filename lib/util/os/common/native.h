/* What each system supplies to the files beside this one. An `int` result is 0 or an errno value.
 */
#ifndef STACK_UTIL_OS_COMMON_NATIVE_H
#define STACK_UTIL_OS_COMMON_NATIVE_H

#include "util/os/child.h"
#include "util/os/wait.h"

/* ---- Files and pipes ---- */

/* Opens anything to read. With `patient`, this and later reads may wait for a pipe's writer. */
int stack__native_open_input(int *fd, const char *path, bool patient);
/* `count` is the room, and then what was read: 0 at the end, and after a failure. */
int stack__native_read(int fd, void *bytes, size_t *count);
/* Like stack__wait_any, for pipes to read. The last watch is a cancel descriptor. */
void stack__native_wait_for_pipes(stack__wait_item *watches, size_t count, int64_t deadline_ms);
/* Whether that wait misses the end of this input, which a read can look for without blocking. */
bool stack__native_hides_end(int fd);
/* Failure leaves -1 in both ends. */
int stack__native_pipe(int *reader, int *writer);
/* What a pipe takes while nobody reads it. */
extern const size_t stack__native_pipe_capacity;

/* ---- Sockets ---- */

/* Lets a listener bind a port that was in use a moment ago, and keeps others from sharing it. */
bool stack__native_claim_port(int fd);
/* Why this thread's last socket call failed. */
int stack__native_socket_problem(void);
/* Readies the system for name lookups. */
int stack__native_start_sockets(void);
const char *stack__native_lookup_text(int result);

/* ---- Child programs ---- */

typedef struct stack__native_process {
    intptr_t process;
    intptr_t group; /* Of it and all that it starts; 0 if it has none of its own. */
    bool reaped;
} stack__native_process;

/* Starts the program with the given standard streams, each -1 for the request's default, and
 * nothing else of ours. A failure is put in `result`. */
bool stack__native_spawn(stack__native_process *child, stack__child_result *result,
                         const stack__child_request *request, const int streams[3]);
/* Whether it has ended, and if so puts how in `result`. Not to be asked again after that. */
bool stack__native_reap(const stack__native_process *child, stack__child_result *result, bool wait);
/* These three are for its whole group. */
void stack__native_ask_to_stop(const stack__native_process *child);
bool stack__native_is_running(const stack__native_process *child);
void stack__native_kill(const stack__native_process *child);
/* Leaves what still runs to itself. */
void stack__native_release(const stack__native_process *child);

#endif
