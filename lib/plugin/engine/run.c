#include "plugin/engine/run.h"

typedef struct invocation {
    stack_tf_call *call;
    union {
        stack_tf_handler *handler;
        stack_tf_validator *validator;
        void (*without_self)(stack_tf_call *call);
    };
    const stack_tf_value *value;
    void *data;
} invocation;

void stack__run(stack_tf_call *call, const char *name, void (*work)(void *context), void *context)
{
    (void)name;
    stack_tf_guard *guard = call->session->model->declared.guard;
    if (guard)
        guard(call, work, context);
    else
        work(context);
}

static void invoke_handler(void *context)
{
    const invocation *it = context;
    it->handler(it->call, it->call->self);
}

void stack__run_handler(stack_tf_call *call, const char *name, stack_tf_handler *handler)
{
    stack__run(call, name, invoke_handler, &(invocation){.call = call, .handler = handler});
}

static void invoke_validator(void *context)
{
    const invocation *it = context;
    it->validator(it->call, it->value);
}

void stack__run_validator(stack_tf_call *call, stack_tf_validator *validator,
                          const stack_tf_value *value)
{
    stack__run(call, "validate", invoke_validator,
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
    stack__run(call, name, invoke_without_self,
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
    stack__run(call, "configure", invoke_configure, &it);
    return it.data;
}
