#include "plugin/engine/call.h"

#include "plugin/engine/run.h"

/* Bounds what one request can make the provider allocate. */
#define CALL_MEMORY_LIMIT ((size_t)1 << 30)

typedef struct stack__owned_pointer {
    struct stack__owned_pointer *next;
    void *handle;
    void (*release)(void *handle);
} stack__owned_pointer;

void stack__call_start(stack_tf_call *call, stack__session *session)
{
    *call = (stack_tf_call){
        .scope = {.arena.limit = CALL_MEMORY_LIMIT,
                  .misused = stack__diagnose_misuse,
                  .invalid = stack__diagnose_invalid},
        .session = session,
        .configuration = atomic_load(&session->configuration),
        .entity = &session->model->provider,
        .diagnostics_end = &call->diagnostics,
    };
}

void stack__call_release(stack_tf_call *call)
{
    while (call->owned) {
        const stack__owned_pointer *latest = call->owned;
        call->owned = latest->next;
        stack__run_release(call, latest->release, latest->handle);
    }
}

void stack__call_end(stack_tf_call *call)
{
    stack__call_release(call);
    if (call->arena_heir)
        *call->arena_heir = call->scope.arena;
    else
        stack__arena_free(&call->scope.arena);
}

stack_tf_value *stack__call_new_object(stack_tf_call *call)
{
    return stack__value_new(&call->scope, call->entity->root.type);
}

void *stack_tf_provider_data(const stack_tf_call *call)
{
    return call->configuration ? call->configuration->data : NULL;
}

const void *stack_tf_context(const stack_tf_call *call)
{
    return call->entity->context;
}

const stack_tf_value *stack_tf_provider_config(stack_tf_call *call)
{
    if (call->provider_config)
        return call->provider_config;
    /* A copy, so that a mistake in reading it fails this call. */
    stack_tf_value *copy = stack__value_new(&call->scope, call->session->model->provider.root.type);
    if (copy && call->configuration)
        stack__value_assign(&call->scope.arena, copy, call->configuration->config);
    else if (copy)
        stack__value_reset(copy, STACK__VALUE_UNKNOWN);
    call->provider_config = copy;
    return copy;
}

const stack_tf_value *stack_tf_provider_meta(const stack_tf_call *call)
{
    return stack_tf_is_null(call->meta, NULL) ? NULL : call->meta;
}

const stack_tf_value *stack_tf_config(const stack_tf_call *call)
{
    return stack_tf_is_null(call->config, NULL) ? NULL : call->config;
}

const stack_tf_value *stack_tf_prior(const stack_tf_call *call)
{
    return call->prior;
}

int64_t stack_tf_prior_version(const stack_tf_call *call)
{
    return call->prior_version;
}

const char *stack_tf_prior_type(const stack_tf_call *call)
{
    return call->prior_type;
}

const char *stack_tf_import_id(const stack_tf_call *call)
{
    return call->import_id;
}

const char *stack_tf_private(const stack_tf_call *call, size_t *length)
{
    if (length)
        *length = call->private_length;
    return call->private_data ? call->private_data : "";
}

void stack_tf_set_private(stack_tf_call *call, const void *bytes, size_t length)
{
    if (!bytes)
        length = 0;
    const char *copy = stack__arena_copy(&call->scope.arena, bytes, length);
    if (copy) {
        call->private_data = copy;
        call->private_length = length;
    }
}

void stack_tf_require_replace(stack_tf_call *call, const stack_tf_value *value)
{
    stack__replacement *added = value ? stack_tf_alloc(call, sizeof *added) : NULL;
    if (added) {
        *added = (stack__replacement){.next = call->replacements, .at = value};
        call->replacements = added;
    }
}

void stack_tf_save_partial(stack_tf_call *call)
{
    call->save_partial = true;
}

bool stack_tf_defer(stack_tf_call *call)
{
    if (call->deferral_allowed)
        call->deferred = stack__value_first_unknown(call->config)
                             ? STACK__DEFERRED_FOR_CONFIG
                             : STACK__DEFERRED_FOR_PREREQUISITE;
    return call->deferral_allowed;
}

void stack_tf_renew_after(stack_tf_call *call, unsigned seconds)
{
    call->renews = true;
    call->renew_seconds = seconds;
}

void *stack_tf_alloc(stack_tf_call *call, size_t size)
{
    /* The arena aligns to 8 bytes, and an author may need what malloc gives. */
    const size_t alignment = _Alignof(max_align_t);
    char *memory =
        stack__arena_alloc(&call->scope.arena, size < SIZE_MAX / 2 ? size + alignment : size);
    return memory ? memory + (-(uintptr_t)memory & (alignment - 1)) : NULL;
}

const char *stack_tf_format(stack_tf_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = stack__arena_vformat(&call->scope.arena, format, arguments);
    va_end(arguments);
    return text;
}

void *stack_tf_own(stack_tf_call *call, void *handle, void (*release)(void *handle))
{
    if (!handle)
        return NULL;
    if (!release) {
        stack__diagnose_bug(call, "stack_tf_own was given no function that releases the handle.");
        return NULL;
    }
    stack__owned_pointer *added = stack__arena_alloc(&call->scope.arena, sizeof *added);
    if (!added) {
        stack__run_release(call, release, handle);
        return NULL;
    }
    *added = (stack__owned_pointer){.next = call->owned, .handle = handle, .release = release};
    call->owned = added;
    return handle;
}
