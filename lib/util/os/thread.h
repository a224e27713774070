#ifndef STACK_UTIL_OS_THREAD_H
#define STACK_UTIL_OS_THREAD_H

#include <stdbool.h>
#include <stddef.h>

/* A lock, and a condition to wait on while holding it. */
typedef struct stack__monitor stack__monitor;

/* NULL when memory runs out, which stack__monitor_free accepts. */
stack__monitor *stack__monitor_new(void);
void stack__monitor_free(stack__monitor *monitor);
void stack__monitor_enter(stack__monitor *monitor);
void stack__monitor_leave(stack__monitor *monitor);

/* Both need the lock, and may return for no reason. The second waits a twentieth of a second at
 * most, and is false once `cancel_fd`, which may be negative, is readable. */
void stack__monitor_wait(stack__monitor *monitor);
bool stack__monitor_wait_unless(stack__monitor *monitor, int cancel_fd);
void stack__monitor_wake_one(stack__monitor *monitor);
void stack__monitor_wake_all(stack__monitor *monitor);

typedef struct stack__thread stack__thread;

/* NULL if it cannot start. It has its starter's signal mask, and so do the programs it runs. */
stack__thread *stack__thread_start(void (*run)(void *context), void *context, size_t stack_size);
/* Waits for it to return, and frees it. */
void stack__thread_join(stack__thread *thread);

/* Has all threads share one heap, which keeps what they free. This is for the whole process. */
void stack__threads_share_heap(void);

#endif
