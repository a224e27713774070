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
    if (part->state != STACK__VALUE_KNOWN || old->state != STACK__VALUE_KNOWN)
        return false;
    if (part->type->kind == STACK_TF_STRING) {
        stack__text now = stack__nfc_normalize(arena, part->text, part->length);
        stack__text before = stack__nfc_normalize(arena, old->text, old->length);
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
    const stack__type_field *member = stack__type_member(root->type, part->key, part->place);
    const stack__semantic_subject subject = {call, &root->children[member - root->type->members],
                                             false};
    if (stack_tf_is_null(old, NULL) || is_same_part(&call->scope.arena, part, old))
        return;
    if (stack__semantic_equal(&subject, part, old))
        stack__value_assign(&call->scope.arena, part, old);
    else if (!call->entity->resource.identity_may_change)
        stack__value_misuse(part, "changed, but it is part of the resource's identity");
}

void stack__identity_derive(stack_tf_call *call)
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
        any_set |= part->state == STACK__VALUE_KNOWN;
        check_part(call, part, stack__shape_member(before, i));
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

static void run_and_restore(stack_tf_call *call, stack__timeout_operation operation,
                            stack_tf_handler *handler)
{
    const stack_tf_value *before = stack__result_save_prior(call);
    if (!stack_tf_failed(call))
        stack__deadline_run(call, operation, handler);
    stack__result_restore_prior(call, before);
}

static void refresh(stack_tf_call *call)
{
    stack_tf_handler *read = call->entity->resource.read;
    extras before = extras_of(call);
    keep_prior(call, before);
    if (stack__provider_defer(call) || stack_tf_failed(call))
        return;
    if (read && stack__provider_is_ready(call) && call->prior->state == STACK__VALUE_KNOWN)
        run_and_restore(call, STACK__TIMEOUT_READ, read);
    stack__shape_finish(call);
    if (!stack_tf_failed(call))
        stack__identity_derive(call);
    if (stack_tf_failed(call) || call->deferred)
        keep_prior(call, before);
}

void stack__resource_read(stack_tf_call *call)
{
    bool imported = stack__private_take_import_mark(call);
    refresh(call);
    if (imported)
        stack__private_mark_import(call);
}

static void restore_write_only(stack__arena *arena, const stack__attribute *attribute,
                               stack_tf_value *value, const stack_tf_value *configured)
{
    if (stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY)) {
        stack__value_assign(arena, value, configured);
        return;
    }
    for (size_t i = 0; i < stack__nested_count(attribute, value); i++) {
        const stack_tf_value *object = stack__nested_at(attribute, value, i);
        const stack_tf_value *other = stack__nested_counterpart(attribute, configured, object);
        for (size_t j = 0; j < stack__value_count(object); j++)
            restore_write_only(arena, &attribute->children[j], object->children->at[j],
                               stack__shape_member(other, j));
    }
}

/* `handler` may be NULL. */
static void run_change(stack_tf_call *call, stack__timeout_operation operation,
                       stack_tf_handler *handler)
{
    if (!handler || stack_tf_failed(call))
        return;
    if (stack__provider_require(call))
        run_and_restore(call, operation, handler);
}

static void destroy(stack_tf_call *call)
{
    stack_tf_handler *handler = call->entity->resource.destroy;
    extras before = extras_of(call);
    keep_prior(call, before);
    run_change(call, STACK__TIMEOUT_DELETE, handler);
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
    if (!block || call->prior->state != STACK__VALUE_KNOWN)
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
    bool creating = call->prior->state == STACK__VALUE_NULL;
    stack_tf_handler *handler = creating ? entity->resource.create : entity->resource.update;
    if (creating)
        call->identity = NULL;
    if (changes_only_timeouts(call))
        handler = NULL;
    extras before = extras_of(call);

    restore_write_only(&call->scope.arena, &entity->root, call->self, call->config);
    run_change(call, creating ? STACK__TIMEOUT_CREATE : STACK__TIMEOUT_UPDATE, handler);

    if (call->self->state != STACK__VALUE_KNOWN) {
        if (!stack_tf_failed(call))
            stack__value_misuse(call->self, "was set to null or unknown in `create` or `update`");
        keep_prior(call, before);
        return;
    }
    if (stack_tf_failed(call) && !call->save_partial) {
        keep_prior(call, before);
        return;
    }

    /* The object exists now, so it is stored whatever errors turn up below. */
    stack__shape_finish(call);
    stack__identity_derive(call);
    if (entity->identity && !call->identity && !stack_tf_failed(call))
        stack__value_misuse(call->self, "has no identity: every IDENTITY attribute is null");
}

void stack__resource_apply(stack_tf_call *call)
{
    bool destroying = call->self->state == STACK__VALUE_NULL;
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
    stack__shape_normalize(call);
    stack__shape_apply_defaults(call, &call->entity->root, call->self);
}

void stack__resource_import(stack_tf_call *call)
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
    if (!stack_tf_failed(call) && stack__provider_require(call) && resource->import_state) {
        const stack_tf_value *before = stack__result_save_prior(call);
        stack__run_handler(call, "import_state", resource->import_state);
        stack__result_restore_prior(call, before);
    }
    stack__shape_finish(call);
    if (stack__locals_can_replace(call->entity))
        stack__private_mark_import(call);
    /* The refresh that follows may still correct an id, so it is the one to give the identity. */
    if (call->import_id)
        call->identity = NULL;
    else
        stack__identity_derive(call);
}
