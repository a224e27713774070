/* A lock and a condition whose waits a cancellation descriptor can end. */
#ifndef STACK_MONITOR_H
#define STACK_MONITOR_H

#include <pthread.h>
#include <stdbool.h>

typedef struct stack__monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} stack__monitor;

bool stack__monitor_init(stack__monitor *monitor);
void stack__monitor_destroy(stack__monitor *monitor);

/* With the lock held, waits for a change or a twentieth of a second. False once `cancel_fd`,
 * which may be negative, is readable. */
bool stack__monitor_wait(stack__monitor *monitor, int cancel_fd);

bool stack__is_cancelled(int cancel_fd);

#endif
