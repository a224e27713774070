/* A resource's life: refresh, create, update, destroy and import. */
#include "plugin/engine/engine.h"
#include "plugin/engine/resource/private.h"
#include "plugin/engine/run.h"
#include "plugin/engine/semantic/equal.h"
#include "plugin/engine/semantic/local.h"
#include "plugin/engine/semantic/result.h"
#include "plugin/engine/shape.h"
#include "plugin/engine/time/deadline.h"
#include "plugin/value/compare.h"
#include "plugin/value/misuse.h"
#include "plugin/value/nfc.h"

/* Terraform normalises every string that it gets, so another spelling is no change. */
static bool is_same_part(stack__arena *arena, const stack_tf_value *part, const stack_tf_value *old)
{
    if (stack__value_equal(arena, part, old))
        return true;
    if (part->state != STACK__KNOWN || old->state != STACK__KNOWN)
        return false;
    if (part->type->kind == STACK_TF_STRING) {
        stack__text now = stack__nfc(arena, part->text, part->length);
        stack__text before = stack__nfc(arena, old->text, old->length);
        return stack__text_order(now, before) == 0;
    }
    bool same = part->type->kind == STACK_TF_LIST && part->length == old->length;
    for (size_t i = 0; same && i < part->length; i++)
        same = is_same_part(arena, part->children->at[i], old->children->at[i]);
    return same;
}

/* The stored identity keeps its spelling, which Terraform compares by its bytes. */
static void check_part(stack_tf_call *call, stack_tf_value *part, const stack_tf_value *old)
{
    const stack__attribute *root = &call->entity->root;
    const stack__member *member = stack__type_member(root->type, part->key, part->place);
    const stack__subject subject = {call, &root->children[member - root->type->members], false};
    if (stack_tf_is_null(old, NULL) || is_same_part(&call->scope.arena, part, old))
        return;
    if (stack__means_same(&subject, part, old))
        stack__value_assign(&call->scope.arena, part, old);
    else if (!call->entity->resource.identity_may_change)
        stack__value_fault(part, "changed, but it is part of the resource's identity");
}

void stack__derive_identity(stack_tf_call *call)
{
    const stack_tf_value *before = call->identity;
    const stack__type *type = call->entity->identity;
    call->identity = NULL;
    if (!type || stack__value_count(call->self) == 0)
        return;
    stack_tf_value *identity = stack__value_new(&call->scope, type);
    if (!identity || !stack__value_assign(&call->scope.arena, identity, call->self))
        return;

    bool any_set = false;
    for (size_t i = 0; i < type->count; i++) {
        stack_tf_value *part = identity->children->at[i];
        any_set |= part->state == STACK__KNOWN;
        check_part(call, part, stack__member_at(before, i));
    }
    call->identity = any_set ? identity : NULL;
}

/* What Terraform stores beside the attributes. */
typedef struct extras {
    stack_tf_value *identity;
    const char *private_data;
    size_t private_length;
} extras;

static extras extras_of(const stack_tf_call *call)
{
    return (extras){call->identity, call->private_data, call->private_length};
}

static void keep_prior(stack_tf_call *call, extras before)
{
    call->self = stack__value_clone(&call->scope, call->prior);
    call->identity = before.identity;
    call->private_data = before.private_data;
    call->private_length = before.private_length;
}

static void run_and_restore(stack_tf_call *call, stack__operation operation,
                            stack_tf_handler *handler)
{
    const stack_tf_value *before = stack__before_handler(call);
    if (!stack_tf_failed(call))
        stack__run_in_time(call, operation, handler);
    stack__after_handler(call, before);
}

static void refresh(stack_tf_call *call)
{
    stack_tf_handler *read = call->entity->resource.read;
    extras before = extras_of(call);
    keep_prior(call, before);
    if (stack__defer_for_provider(call) || stack_tf_failed(call))
        return;
    if (read && stack__provider_is_ready(call) && call->prior->state == STACK__KNOWN)
        run_and_restore(call, STACK__READ, read);
    stack__finish(call);
    if (!stack_tf_failed(call))
        stack__derive_identity(call);
    if (stack_tf_failed(call) || call->deferred)
        keep_prior(call, before);
}

void stack__read_resource(stack_tf_call *call)
{
    bool imported = stack__private_take_import_mark(call);
    refresh(call);
    if (imported)
        stack__private_mark_import(call);
}

static void restore_write_only(stack__arena *arena, const stack__attribute *attribute,
                               stack_tf_value *value, const stack_tf_value *configured)
{
    if (stack__has(attribute, STACK_TF_WRITE_ONLY)) {
        stack__value_assign(arena, value, configured);
        return;
    }
    for (size_t i = 0; i < stack__nested_count(attribute, value); i++) {
        const stack_tf_value *object = stack__nested_at(attribute, value, i);
        const stack_tf_value *other = stack__nested_counterpart(attribute, configured, object);
        for (size_t j = 0; j < stack__value_count(object); j++)
            restore_write_only(arena, &attribute->children[j], object->children->at[j],
                               stack__member_at(other, j));
    }
}

/* `handler` may be NULL. */
static void run_change(stack_tf_call *call, stack__operation operation, stack_tf_handler *handler)
{
    if (!handler || stack_tf_failed(call))
        return;
    if (stack__require_provider(call))
        run_and_restore(call, operation, handler);
}

static void destroy(stack_tf_call *call)
{
    stack_tf_handler *handler = call->entity->resource.destroy;
    extras before = extras_of(call);
    keep_prior(call, before);
    run_change(call, STACK__DESTROY, handler);
    if (stack_tf_failed(call)) {
        keep_prior(call, before);
    } else {
        call->self = call->identity = NULL;
    }
}

static bool changes_only_timeouts(stack_tf_call *call)
{
    stack__arena *arena = &call->scope.arena;
    const stack_tf_value *block = stack__timeouts_in(call, call->self);
    if (!block || call->prior->state != STACK__KNOWN)
        return false;
    for (size_t i = 0; i < call->self->length; i++) {
        const stack_tf_value *member = call->self->children->at[i];
        if (member != block && !stack__value_equal(arena, member, call->prior->children->at[i]))
            return false;
    }
    return !stack__value_equal(arena, block, stack__timeouts_in(call, call->prior));
}

static void create_or_update(stack_tf_call *call)
{
    const stack__entity *entity = call->entity;
    bool creating = call->prior->state == STACK__NULL;
    stack_tf_handler *handler = creating ? entity->resource.create : entity->resource.update;
    if (creating)
        call->identity = NULL;
    if (changes_only_timeouts(call))
        handler = NULL;
    extras before = extras_of(call);

    restore_write_only(&call->scope.arena, &entity->root, call->self, call->config);
    run_change(call, creating ? STACK__CREATE : STACK__UPDATE, handler);

    if (call->self->state != STACK__KNOWN) {
        if (!stack_tf_failed(call))
            stack__value_fault(call->self, "was set to null or unknown in `create` or `update`");
        keep_prior(call, before);
        return;
    }
    if (stack_tf_failed(call) && !call->save_partial) {
        keep_prior(call, before);
        return;
    }

    /* The object exists now, so it is stored whatever errors turn up below. */
    stack__finish(call);
    stack__derive_identity(call);
    if (entity->identity && !call->identity && !stack_tf_failed(call))
        stack__value_fault(call->self, "has no identity: every IDENTITY attribute is null");
}

void stack__apply_resource(stack_tf_call *call)
{
    bool destroying = call->self->state == STACK__NULL;
    stack__private_split(call, destroying);
    bool imported = stack__private_take_import_mark(call);
    if (destroying)
        destroy(call);
    else
        create_or_update(call);
    if (imported && stack_tf_failed(call))
        stack__private_mark_import(call);
}

static void start_import(stack_tf_call *call)
{
    stack__arena *arena = &call->scope.arena;
    const char *name = call->entity->resource.import_attribute;
    call->self = stack__call_new_object(call);
    if (!call->self || !stack__value_open(arena, call->self, 0))
        return;
    if (!call->import_id)
        stack__value_assign(arena, call->self, call->identity);
    else if (name)
        stack_tf_set_string(call->self, name, call->import_id);
    stack__tidy(call);
    stack__apply_defaults(call, &call->entity->root, call->self);
}

void stack__import_resource(stack_tf_call *call)
{
    const stack_tf_resource *resource = &call->entity->resource;
    if (stack__value_count(call->identity)) {
        call->import_id = NULL;
    } else if (!resource->import_attribute && !resource->import_state) {
        stack_tf_error(call, NULL, "Import not supported", "%s cannot be imported by id.%s",
                       call->entity->name,
                       call->entity->identity ? " Use an import block with an identity." : "");
        return;
    }
    start_import(call);
    if (!stack_tf_failed(call) && stack__require_provider(call) && resource->import_state) {
        const stack_tf_value *before = stack__before_handler(call);
        stack__run_handler(call, "import_state", resource->import_state);
        stack__after_handler(call, before);
    }
    stack__finish(call);
    if (stack__has_local_that_replaces(call->entity))
        stack__private_mark_import(call);
    /* The refresh that follows may still correct an id, so it is the one to give the identity. */
    if (call->import_id)
        call->identity = NULL;
    else
        stack__derive_identity(call);
}
