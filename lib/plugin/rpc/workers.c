#include "plugin/rpc/workers.h"

#include <stdlib.h>

enum {
    MAX_WORKERS = 512,
    STACK_SIZE = 4 * 1024 * 1024
};

typedef struct queue {
    stack__rpc_call *first, *last;
    size_t length;
} queue;

struct stack__rpc_workers {
    stack__monitor *monitor;
    queue waiting, finished;
    const stack__event *finished_event;
    size_t count, busy;
    bool ending;
    stack__thread *threads[MAX_WORKERS];
};

static void push(queue *calls, stack__rpc_call *call)
{
    call->next_queued = NULL;
    if (calls->length++)
        calls->last->next_queued = call;
    else
        calls->first = call;
    calls->last = call;
}

static stack__rpc_call *pop(queue *calls)
{
    stack__rpc_call *call = calls->first;
    calls->first = call->next_queued;
    calls->length--;
    return call;
}

static void work(void *argument)
{
    stack__rpc_workers *workers = argument;
    stack__monitor_enter(workers->monitor);
    while (!workers->ending) {
        if (!workers->waiting.length) {
            stack__monitor_wait(workers->monitor);
            continue;
        }
        stack__rpc_call *call = pop(&workers->waiting);
        workers->busy++;
        stack__monitor_leave(workers->monitor);

        stack__rpc_call_run(call);

        stack__monitor_enter(workers->monitor);
        workers->busy--;
        push(&workers->finished, call);
        if (workers->finished.length == 1) {
            stack__monitor_leave(workers->monitor);
            stack__event_raise(workers->finished_event);
            stack__monitor_enter(workers->monitor);
        }
    }
    stack__monitor_leave(workers->monitor);
}

stack__rpc_workers *stack__rpc_workers_new(const stack__event *finished)
{
    stack__rpc_workers *workers = calloc(1, sizeof *workers);
    if (workers && (workers->monitor = stack__monitor_new())) {
        workers->finished_event = finished;
        return workers;
    }
    free(workers);
    return NULL;
}

void stack__rpc_workers_free(stack__rpc_workers *workers)
{
    if (!workers)
        return;
    stack__monitor_enter(workers->monitor);
    workers->ending = true;
    stack__monitor_leave(workers->monitor);
    stack__monitor_wake_all(workers->monitor);
    for (size_t i = 0; i < workers->count; i++)
        stack__thread_join(workers->threads[i]);
    stack__monitor_free(workers->monitor);
    free(workers);
}

bool stack__rpc_workers_submit(stack__rpc_workers *workers, stack__rpc_call *call)
{
    call->wake = workers->finished_event;
    stack__monitor_enter(workers->monitor);
    if (workers->busy + workers->waiting.length >= workers->count && workers->count < MAX_WORKERS &&
        (workers->threads[workers->count] = stack__thread_start(work, workers, STACK_SIZE)))
        workers->count++;
    bool accepted = workers->count > 0;
    if (accepted)
        push(&workers->waiting, call);
    stack__monitor_leave(workers->monitor);
    stack__monitor_wake_one(workers->monitor);
    return accepted;
}

stack__rpc_call *stack__rpc_workers_collect(stack__rpc_workers *workers)
{
    stack__monitor_enter(workers->monitor);
    stack__rpc_call *first = workers->finished.first;
    workers->finished = (queue){0};
    stack__monitor_leave(workers->monitor);
    return first;
}
