#include "plugin/engine/engine.h"
#include "plugin/engine/run.h"
#include "plugin/engine/validation/validate.h"
#include "plugin/model/driver.h"

#include <stdlib.h>

stack__session *stack__session_new(const stack__model *model)
{
    stack__session *session = malloc(sizeof *session);
    if (session) {
        session->model = model;
        atomic_init(&session->configuration, NULL);
    }
    return session;
}

/* Terraform waits for no answer here, so an error can only be logged. */
static void release_data(stack__session *session, void *data)
{
    stack_tf_call call;
    stack__call_start(&call, session);
    stack__run_release(&call, session->model->declared.release, data);
    for (const stack__diagnostic *next = call.diagnostics; next; next = next->next)
        stack_tf_log(&call, STACK_TF_LOG_ERROR, "%s: %s", next->summary, next->detail);
    stack__call_end(&call);
}

static void free_configuration(stack__session *session, stack__configuration *configuration)
{
    if (configuration->data && session->model->declared.release)
        release_data(session, configuration->data);
    if (configuration->client)
        stack__model_driver(session->model)->disconnect(configuration->client);
    stack__arena_free(&configuration->arena);
    free(configuration);
}

void stack__session_free(stack__session *session)
{
    if (!session)
        return;
    for (stack__configuration *next = atomic_exchange(&session->configuration, NULL); next;) {
        stack__configuration *configuration = next;
        next = configuration->previous;
        free_configuration(session, configuration);
    }
    free(session);
}

void stack__engine_configure(stack_tf_call *call)
{
    const stack__model *model = call->session->model;
    if (!stack__settings_start(call))
        return;
    stack__configuration *made = calloc(1, sizeof *made);
    if (!made) {
        call->scope.arena.failed = true;
        return;
    }
    made->config = call->self;
    call->configuration = made;
    const stack_tf_value *unknown = stack__value_first_unknown(call->self);
    const struct stack_rest_hooks *driver = stack__model_driver(model);
    if (unknown)
        made->unknown_path = stack__value_path(&call->scope.arena, unknown);
    else if (driver)
        made->client = driver->connect(call, call->self);
    if (!unknown && model->declared.configure && !stack_tf_failed(call))
        made->data = stack__run_configure(call);

    if (stack_tf_failed(call)) {
        call->configuration = NULL;
        free_configuration(call->session, made);
        return;
    }
    /* Calls in progress may still use an earlier configuration, so it stays on the list. */
    call->arena_heir = &made->arena;
    made->previous = atomic_load(&call->session->configuration);
    while (!atomic_compare_exchange_weak(&call->session->configuration, &made->previous, made))
        ;
}

bool stack__provider_is_ready(const stack_tf_call *call)
{
    return call->configuration && !call->configuration->unknown_path;
}

bool stack__provider_defer(stack_tf_call *call)
{
    if (stack__provider_is_ready(call) || !call->deferral_allowed)
        return false;
    call->deferred = STACK__DEFERRED_FOR_PROVIDER;
    return true;
}

bool stack__provider_require(stack_tf_call *call)
{
    if (stack__provider_is_ready(call))
        return true;
    if (stack__provider_defer(call))
        return false;
    if (!call->configuration)
        stack_tf_error(call, NULL, "Provider not configured",
                       "Terraform used %s before configuring its provider.", call->entity->name);
    else
        stack_tf_error(call, NULL, "Provider configuration is not known yet",
                       "%s needs its provider, whose setting `%s` is unknown until apply. Give "
                       "the setting a known value, apply what it comes from first (-target), or "
                       "name that in depends_on here.",
                       call->entity->name, call->configuration->unknown_path);
    return false;
}
