#include "util/os/thread.h"

#include "util/os/wait.h"

#include <process.h>
#include <stdlib.h>
#include <windows.h>

enum {
    LOOK_EVERY_MS = 50
};

struct stack__monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
};

struct stack__thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
};

stack__monitor *stack__monitor_new(void)
{
    stack__monitor *monitor = malloc(sizeof *monitor);
    if (monitor)
        *monitor = (stack__monitor){SRWLOCK_INIT, CONDITION_VARIABLE_INIT};
    return monitor;
}

void stack__monitor_free(stack__monitor *monitor)
{
    free(monitor);
}

void stack__monitor_enter(stack__monitor *monitor)
{
    AcquireSRWLockExclusive(&monitor->lock);
}

void stack__monitor_leave(stack__monitor *monitor)
{
    ReleaseSRWLockExclusive(&monitor->lock);
}

void stack__monitor_wait(stack__monitor *monitor)
{
    SleepConditionVariableSRW(&monitor->changed, &monitor->lock, INFINITE, 0);
}

bool stack__monitor_wait_unless(stack__monitor *monitor, int cancel_fd)
{
    SleepConditionVariableSRW(&monitor->changed, &monitor->lock, LOOK_EVERY_MS, 0);
    return !stack__cancel_is_requested(cancel_fd);
}

void stack__monitor_wake_one(stack__monitor *monitor)
{
    WakeConditionVariable(&monitor->changed);
}

void stack__monitor_wake_all(stack__monitor *monitor)
{
    WakeAllConditionVariable(&monitor->changed);
}

static unsigned __stdcall enter_thread(void *argument)
{
    const stack__thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

stack__thread *stack__thread_start(void (*run)(void *context), void *context, size_t stack_size)
{
    stack__thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (stack__thread){.run = run, .context = context};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library returns the handle as a number. */
    thread->handle = (HANDLE)_beginthreadex(NULL, (unsigned)stack_size, enter_thread, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void stack__thread_join(stack__thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

void stack__threads_share_heap(void)
{
}
