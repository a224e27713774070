#include "plugin/engine/time/deadline.h"

#include "plugin/engine/run.h"
#include "plugin/engine/semantic/local.h"
#include "plugin/model/timeouts.h"
#include "util/base/duration.h"
#include "util/os/clock.h"
#include "util/os/thread.h"
#include "util/os/wait.h"

#include <string.h>

enum {
    WATCHER_STACK = 256 * 1024
};

typedef struct stack__deadline {
    stack__timeout_operation operation;
    const char *limit;
    const stack_tf_value *setting; /* NULL if the limit is the default. */
    int64_t at_ms;
    int transport_fd;
    stack__event over; /* Raised by the deadline, the transport, or the handler's return. */
    atomic_bool expired, handler_knows;
    bool reported;
} stack__deadline;

static const struct {
    const char *handler, *argument, *activity, *advice;
} operations[] = {
    [STACK__TIMEOUT_CREATE] = {"create", "create", "Creating", ""},
    [STACK__TIMEOUT_READ] =
        {"read", "read", "Reading",
         " A refresh takes the timeout from the state, so apply that change with "
         "-refresh=false."},
    [STACK__TIMEOUT_UPDATE] = {"update", "update", "Updating", ""},
    [STACK__TIMEOUT_DELETE] = {"destroy", "delete", "Destroying",
                               " A destroy takes the timeout from the state, so apply that change "
                               "first."},
};

static void report_no_descriptor(stack_tf_call *call)
{
    stack_tf_error(call, NULL, "Too many open files",
                   "The provider could not open a descriptor. Lower -parallelism, or raise "
                   "the limit (ulimit -n).");
}

int stack_tf_cancel_fd(stack_tf_call *call)
{
    if (call->deadline)
        return call->deadline->over.fd;
    if (!call->cancel_fd)
        return -1;
    int fd = call->cancel_fd(call->transport);
    if (fd < 0)
        report_no_descriptor(call);
    return fd;
}

bool stack_tf_cancelled(stack_tf_call *call, unsigned milliseconds)
{
    bool cancelled = stack__wait_readable(stack_tf_cancel_fd(call), milliseconds);
    if (cancelled && call->deadline)
        atomic_store(&call->deadline->handler_knows, true);
    return cancelled;
}

/* One descriptor has to stand for two causes, and no portable one becomes readable by itself. */
static void watch(void *context)
{
    stack__deadline *deadline = context;
    stack__wait_item causes[] = {{.fd = deadline->over.fd}, {.fd = deadline->transport_fd}};
    do
        stack__wait_any(causes, 2, deadline->at_ms);
    while (!causes[0].ready && !causes[1].ready && stack__clock_now_ms() < deadline->at_ms);
    atomic_store(&deadline->expired, !causes[0].ready && !causes[1].ready);
    stack__event_raise(&deadline->over);
}

static void close_deadline(void *deadline)
{
    stack__event_close(&((stack__deadline *)deadline)->over);
}

static const char *default_limit(const stack__entity *entity, stack__timeout_operation operation)
{
    const stack_tf_timeouts *declared = stack__timeouts_of(entity);
    if (!declared)
        return NULL;
    const char *const limits[] = {declared->create, declared->read, declared->update,
                                  declared->destroy};
    return limits[operation];
}

/* NULL if the call has failed. */
static stack__deadline *new_deadline(stack_tf_call *call, stack__timeout_operation operation,
                                     const char *limit)
{
    stack__deadline *deadline = stack__arena_alloc(&call->scope.arena, sizeof *deadline);
    if (!deadline)
        return NULL;
    const char *name = operations[operation].argument;
    const stack_tf_value *setting =
        stack__value_find(stack__timeouts_in(call, call->self), name, strlen(name));
    /* State is not validated, and a bad value there must not stand in the way of its repair. */
    if (setting && setting->state == STACK__VALUE_KNOWN &&
        stack__duration_ms(setting->text, setting->length)) {
        deadline->setting = setting;
        limit = setting->text;
    }
    deadline->operation = operation;
    deadline->limit = limit;
    deadline->at_ms = stack__clock_now_ms() + stack__duration_ms(limit, strlen(limit));
    deadline->transport_fd = stack_tf_cancel_fd(call);
    atomic_init(&deadline->expired, false);
    atomic_init(&deadline->handler_knows, false);
    if (!stack__event_open(&deadline->over))
        report_no_descriptor(call);
    /* The descriptor outlasts the handler's own handles, which may still be polling it. */
    return stack_tf_own(call, deadline, close_deadline) && !stack_tf_failed(call) ? deadline : NULL;
}

bool stack__diagnose_timeout(stack_tf_call *call, const char *awaited)
{
    stack__deadline *deadline = call->deadline;
    if (!deadline || !atomic_load(&deadline->expired))
        return false;
    if (deadline->reported)
        return true;
    deadline->reported = true;
    const char *argument = operations[deadline->operation].argument;
    stack_tf_error(
        call, deadline->setting, "Timed out",
        "%s %s took longer than its `%s` timeout of %s%s%s. To allow more time, set a "
        "longer `%s` in its `timeouts` block.%s",
        operations[deadline->operation].activity, call->entity->name, argument, deadline->limit,
        awaited ? ", while waiting for " : "", awaited ? awaited : "", argument,
        call->entity->kind == STACK__RESOURCE ? operations[deadline->operation].advice : "");
    return true;
}

/* A handler that finishes late has still done its work. One that was told to stop may not have,
 * even if it adds no error. */
static void judge_outcome(stack_tf_call *call, const stack__deadline *deadline)
{
    bool failed = stack_tf_failed(call);
    if ((failed || atomic_load(&deadline->handler_knows)) && stack__diagnose_timeout(call, NULL) &&
        !failed && deadline->operation == STACK__TIMEOUT_CREATE &&
        !stack__value_first_unknown(call->self))
        stack_tf_save_partial(call);
}

void stack__deadline_run(stack_tf_call *call, stack__timeout_operation operation,
                         stack_tf_handler *handler)
{
    const char *name = operations[operation].handler;
    const char *limit = default_limit(call->entity, operation);
    if (!limit) {
        stack__run_handler(call, name, handler);
        return;
    }
    stack__deadline *deadline = new_deadline(call, operation, limit);
    if (!deadline)
        return;
    /* The handler may look before the watcher has started. */
    if (stack__cancel_is_requested(deadline->transport_fd))
        stack__event_raise(&deadline->over);
    stack__thread *watcher = stack__thread_start(watch, deadline, WATCHER_STACK);
    if (!watcher) {
        stack_tf_error(call, NULL, "Too many threads",
                       "The provider could not start a thread to keep the timeout. Lower "
                       "-parallelism, or raise the limit (ulimit -u).");
        return;
    }
    call->deadline = deadline;
    stack__run_handler(call, name, handler);
    stack__event_raise(&deadline->over);
    stack__thread_join(watcher);
    judge_outcome(call, deadline);
    call->deadline = NULL;
}
