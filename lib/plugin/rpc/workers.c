#include "plugin/rpc/workers.h"

#include <signal.h>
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
    pthread_mutex_t lock;
    pthread_cond_t work;
    queue waiting, finished;
    const stack__rpc_event *finished_event;
    size_t count, busy;
    bool ending;
    pthread_t threads[MAX_WORKERS];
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

static void *work(void *argument)
{
    stack__rpc_workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (!workers->ending) {
        if (!workers->waiting.length) {
            pthread_cond_wait(&workers->work, &workers->lock);
            continue;
        }
        stack__rpc_call *call = pop(&workers->waiting);
        workers->busy++;
        pthread_mutex_unlock(&workers->lock);

        stack__rpc_call_run(call);

        pthread_mutex_lock(&workers->lock);
        workers->busy--;
        push(&workers->finished, call);
        if (workers->finished.length == 1) {
            pthread_mutex_unlock(&workers->lock);
            stack__rpc_event_raise(workers->finished_event);
            pthread_mutex_lock(&workers->lock);
        }
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

static void start_worker(stack__rpc_workers *workers)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return;
    /* No signal interrupts a handler, but its faults still reach debuggers and sanitizers. */
    static const int unblocked[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGTRAP};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof unblocked / sizeof *unblocked; i++)
        sigdelset(&blocked, unblocked[i]);

    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    if (pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0 &&
        pthread_create(&workers->threads[workers->count], &attributes, work, workers) == 0)
        workers->count++;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
}

stack__rpc_workers *stack__rpc_workers_new(const stack__rpc_event *finished)
{
    stack__rpc_workers *workers = malloc(sizeof *workers);
    if (workers)
        *workers = (stack__rpc_workers){.lock = PTHREAD_MUTEX_INITIALIZER,
                                        .work = PTHREAD_COND_INITIALIZER,
                                        .finished_event = finished};
    return workers;
}

void stack__rpc_workers_free(stack__rpc_workers *workers)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->ending = true;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_broadcast(&workers->work);
    for (size_t i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->work);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

bool stack__rpc_workers_submit(stack__rpc_workers *workers, stack__rpc_call *call)
{
    pthread_mutex_lock(&workers->lock);
    if (workers->busy + workers->waiting.length >= workers->count && workers->count < MAX_WORKERS)
        start_worker(workers);
    bool accepted = workers->count > 0;
    if (accepted)
        push(&workers->waiting, call);
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_signal(&workers->work);
    return accepted;
}

stack__rpc_call *stack__rpc_workers_collect(stack__rpc_workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    stack__rpc_call *first = workers->finished.first;
    workers->finished = (queue){0};
    pthread_mutex_unlock(&workers->lock);
    return first;
}
