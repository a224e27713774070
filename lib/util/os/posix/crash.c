/* A key, since the first use of a _Thread_local may allocate, and reading a key never does. */
#include "util/os/common/crash.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    HANDLER_ROOM = 16 * 1024
};

typedef struct thread_record {
    const char *const *_Atomic label;
    char signal_stack[]; /* Untouched until a crash, so it takes no memory. */
} thread_record;

static pthread_key_t key;
static atomic_bool prepared;

static void free_record(void *memory)
{
    thread_record *record = memory;
    stack_t present;
    /* macOS checks the size even of a stack that is being disabled. */
    if (sigaltstack(NULL, &present) == 0 && present.ss_sp == record->signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = present.ss_size}, NULL);
    free(record);
}

static thread_record *new_record(void)
{
    size_t size = (size_t)SIGSTKSZ + HANDLER_ROOM;
    thread_record *record = malloc(sizeof *record + size);
    if (!record)
        return NULL;
    atomic_init(&record->label, NULL);
    if (pthread_setspecific(key, record) != 0) {
        free(record);
        return NULL;
    }
    /* A sanitizer has a stack of its own there. */
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = record->signal_stack, .ss_size = size}, NULL);
    return record;
}

void stack__crash_prepare(void)
{
    if (!prepared)
        prepared = pthread_key_create(&key, free_record) == 0;
}

const char *const *stack__crash_label(const char *const *label)
{
    if (!prepared)
        return NULL;
    thread_record *record = pthread_getspecific(key);
    if (!record)
        record = new_record();
    return record ? atomic_exchange(&record->label, label) : NULL;
}

const char *const *stack__crash_current_label(void)
{
    thread_record *record = prepared ? pthread_getspecific(key) : NULL;
    return record ? record->label : NULL;
}
