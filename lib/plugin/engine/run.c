#include "plugin/engine/run.h"

#include "util/os/crash.h"

typedef struct invocation {
    stack_tf_call *call;
    union {
        stack_tf_handler *handler;
        stack_tf_validator *validator;
        void (*without_self)(stack_tf_call *call);
        stack_tf_comparator *comparator;
        stack_tf_probe *probe;
    };
    const stack_tf_value *value, *other;
    void *data;
    bool answer;
} invocation;

void stack__run_guarded(stack_tf_call *call, const char *name, void (*work)(void *context),
                        void *context)
{
    const stack__entity *entity = call->entity;
    const char *const label[] = {
        "`", name, "` of the ", stack__entity_kind_name(entity->kind), " ", entity->name, NULL};
    const char *const *outer = stack__crash_label(label);
    stack_tf_guard *guard = call->session->model->declared.guard;
    if (guard)
        guard(call, work, context);
    else
        work(context);
    stack__crash_label(outer);
}

static void invoke_handler(void *context)
{
    const invocation *it = context;
    it->handler(it->call, it->call->self);
}

void stack__run_handler(stack_tf_call *call, const char *name, stack_tf_handler *handler)
{
    stack__run_guarded(call, name, invoke_handler, &(invocation){.call = call, .handler = handler});
}

static void invoke_validator(void *context)
{
    const invocation *it = context;
    it->validator(it->call, it->value);
}

void stack__run_validator(stack_tf_call *call, stack_tf_validator *validator,
                          const stack_tf_value *value)
{
    stack__run_guarded(call, "validate", invoke_validator,
                       &(invocation){.call = call, .validator = validator, .value = value});
}

static void invoke_without_self(void *context)
{
    const invocation *it = context;
    it->without_self(it->call);
}

void stack__run_without_self(stack_tf_call *call, const char *name,
                             void (*handler)(stack_tf_call *call))
{
    stack__run_guarded(call, name, invoke_without_self,
                       &(invocation){.call = call, .without_self = handler});
}

static void invoke_configure(void *context)
{
    invocation *it = context;
    it->data = it->call->session->model->declared.configure(it->call, it->call->self);
}

void *stack__run_configure(stack_tf_call *call)
{
    invocation it = {.call = call};
    stack__run_guarded(call, "configure", invoke_configure, &it);
    return it.data;
}

static void invoke_comparator(void *context)
{
    invocation *it = context;
    it->answer = it->comparator(it->call, it->value, it->other);
}

bool stack__run_comparator(stack_tf_call *call, stack_tf_comparator *same, const stack_tf_value *a,
                           const stack_tf_value *b)
{
    invocation it = {.call = call, .comparator = same, .value = a, .other = b};
    stack__run_guarded(call, "same", invoke_comparator, &it);
    return it.answer;
}

static void invoke_probe(void *context)
{
    invocation *it = context;
    it->answer = it->probe(it->call, it->data);
}

bool stack__run_probe(stack_tf_call *call, stack_tf_probe *ready, void *context)
{
    invocation it = {.call = call, .probe = ready, .data = context};
    stack__run_guarded(call, "ready", invoke_probe, &it);
    return it.answer;
}

void stack__run_release(stack_tf_call *call, void (*release)(void *data), void *data)
{
    stack__run_guarded(call, "release", release, data);
}
