#include "util/os/thread.h"

#include "util/os/posix/extensions.h"
#include "util/os/wait.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum {
    LOOK_EVERY_NS = 50000000,
    SECOND_NS = 1000000000
};

struct stack__monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    clockid_t clock;
};

struct stack__thread {
    pthread_t id;
    void (*run)(void *context);
    void *context;
};

static bool init_condition(stack__monitor *monitor)
{
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return false;
    monitor->clock = stack__posix_choose_clock(&attributes);
    bool ready = pthread_cond_init(&monitor->changed, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    return ready;
}

stack__monitor *stack__monitor_new(void)
{
    stack__monitor *monitor = malloc(sizeof *monitor);
    if (monitor && init_condition(monitor)) {
        if (pthread_mutex_init(&monitor->lock, NULL) == 0)
            return monitor;
        pthread_cond_destroy(&monitor->changed);
    }
    free(monitor);
    return NULL;
}

void stack__monitor_free(stack__monitor *monitor)
{
    if (!monitor)
        return;
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
    free(monitor);
}

void stack__monitor_enter(stack__monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
}

void stack__monitor_leave(stack__monitor *monitor)
{
    pthread_mutex_unlock(&monitor->lock);
}

void stack__monitor_wait(stack__monitor *monitor)
{
    pthread_cond_wait(&monitor->changed, &monitor->lock);
}

bool stack__monitor_wait_unless(stack__monitor *monitor, int cancel_fd)
{
    struct timespec until;
    clock_gettime(monitor->clock, &until);
    until.tv_nsec += LOOK_EVERY_NS;
    until.tv_sec += until.tv_nsec / SECOND_NS;
    until.tv_nsec %= SECOND_NS;
    pthread_cond_timedwait(&monitor->changed, &monitor->lock, &until);
    return !stack__cancel_is_requested(cancel_fd);
}

void stack__monitor_wake_one(stack__monitor *monitor)
{
    pthread_cond_signal(&monitor->changed);
}

void stack__monitor_wake_all(stack__monitor *monitor)
{
    pthread_cond_broadcast(&monitor->changed);
}

static void *enter_thread(void *argument)
{
    const stack__thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

stack__thread *stack__thread_start(void (*run)(void *context), void *context, size_t stack_size)
{
    stack__thread *thread = malloc(sizeof *thread);
    pthread_attr_t attributes;
    if (thread && pthread_attr_init(&attributes) == 0) {
        *thread = (stack__thread){.run = run, .context = context};
        bool started = pthread_attr_setstacksize(&attributes, stack_size) == 0 &&
                       pthread_create(&thread->id, &attributes, enter_thread, thread) == 0;
        pthread_attr_destroy(&attributes);
        if (started)
            return thread;
    }
    free(thread);
    return NULL;
}

void stack__thread_join(stack__thread *thread)
{
    pthread_join(thread->id, NULL);
    free(thread);
}
