/* A resource's life: refresh, create, update, destroy and import. */
#include "plugin/engine/engine.h"
#include "plugin/engine/resource/identity.h"
#include "plugin/engine/resource/private.h"
#include "plugin/engine/run.h"
#include "plugin/engine/semantic/imported.h"
#include "plugin/engine/semantic/local.h"
#include "plugin/engine/semantic/result.h"
#include "plugin/engine/shape.h"
#include "plugin/engine/time/deadline.h"
#include "plugin/value/compare.h"
#include "plugin/value/misuse.h"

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
    stack__result_begin(call, operation == STACK__TIMEOUT_READ ? STACK__FILL_A_REFRESH
                                                               : STACK__FILL_A_CHANGE);
    if (!stack_tf_failed(call))
        stack__deadline_run(call, operation, handler);
    stack__result_end(call);
}

static void run_read(stack_tf_call *call, stack_tf_handler *read)
{
    if (!stack__identity_require(call, STACK__IDENTITY_TO_READ))
        return;
    run_and_restore(call, STACK__TIMEOUT_READ, read);
    if (stack_tf_failed(call) || call->deferred)
        return;
    stack__identity_check_refresh(call);
    const stack_tf_value *stranded = stack__locals_find_stranded(call);
    if (stranded && !stack_tf_failed(call))
        stack_tf_error(call, stranded, "Elements cannot be told apart",
                       "An element of `%s` has changed outside Terraform, and nothing says whether "
                       "it is one whose secret only the state holds. The state is left as it was. "
                       "Undo that change, or apply with -refresh=false. The provider's author can "
                       "prevent this with STACK_TF_KEY.",
                       stack__value_path(&call->scope.arena, stranded));
}

static void refresh(stack_tf_call *call, bool is_first)
{
    stack_tf_handler *read = call->entity->resource.read;
    extras before = extras_of(call);
    keep_prior(call, before);
    if (stack__provider_defer(call) || stack_tf_failed(call))
        return;
    if (!is_first)
        stack__identity_recall(call);
    if (read && stack__provider_is_ready(call) && call->prior->state == STACK__VALUE_KNOWN)
        run_read(call, read);
    stack__shape_finish(call);
    if (!stack_tf_failed(call))
        stack__identity_derive(call);
    if (stack_tf_failed(call) || call->deferred)
        keep_prior(call, before);
}

void stack__resource_read(stack_tf_call *call)
{
    bool is_first = stack__private_take_unread_mark(call);
    bool imported = stack__private_take_import_mark(call);
    refresh(call, is_first);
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
    if (stack__identity_require(call, STACK__IDENTITY_IN_FULL) && stack__provider_require(call))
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

/* After a reply that did not wholly fit, an object with no declared identity is stored unless it
 * lacks an `id`, without which its handlers are unlikely to find it. */
static bool is_kept_after_error(const stack_tf_call *call)
{
    const stack_tf_value *id = stack__value_find(call->self, "id", 2);
    bool is_declared = call->entity->identity || call->entity->resource.import_attribute;
    return call->save_partial ||
           (call->fill.misfit && (is_declared || !id || id->state == STACK__VALUE_KNOWN));
}

/* State with no identity could be neither refreshed nor destroyed. */
static bool check_identified(stack_tf_call *call, bool creating)
{
    const stack_tf_value *lack = stack__identity_lack(call, call->self, STACK__IDENTITY_IN_FULL);
    if (lack)
        stack_tf_error(call, lack, "The object has no identity",
                       creating ? "Creating %s gave no `%s`, so nothing is stored. If the object "
                                  "exists, import it or delete it before you apply again."
                                : "Updating %s gave no `%s`, so the state is left as it was. Plan "
                                  "again to see what has changed.",
                       call->entity->name, lack->key);
    return !lack;
}

static void warn_of_lost_secret(stack_tf_call *call)
{
    const stack_tf_value *stranded = stack__locals_find_stranded(call);
    if (stranded)
        stack_tf_warning(call, stranded, "Elements cannot be told apart",
                         "An element of `%s` counts as new, but the API did not show its secret, "
                         "which is now null. To get one, remove the element, apply, and add it "
                         "again. The provider's author can prevent this with STACK_TF_KEY.",
                         stack__value_path(&call->scope.arena, stranded));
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

    stack__identity_recall(call);
    restore_write_only(&call->scope.arena, &entity->root, call->self, call->config);
    run_change(call, creating ? STACK__TIMEOUT_CREATE : STACK__TIMEOUT_UPDATE, handler);

    if (call->self->state != STACK__VALUE_KNOWN) {
        if (!stack_tf_failed(call))
            stack__value_misuse(call->self, "was set to null or unknown in `create` or `update`");
        keep_prior(call, before);
        return;
    }
    if ((stack_tf_failed(call) && !is_kept_after_error(call)) ||
        (handler && !check_identified(call, creating))) {
        keep_prior(call, before);
        return;
    }

    if (handler)
        warn_of_lost_secret(call);
    /* The object exists now, so it is stored whatever errors turn up below. */
    stack__shape_finish(call);
    stack__identity_derive(call);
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
        stack__result_begin(call, STACK__FILL_A_REFRESH);
        stack__run_handler(call, "import_state", resource->import_state);
        stack__result_end(call);
    }
    stack__shape_finish(call);
    const stack_tf_value *lack = stack__identity_lack(call, call->self, STACK__IDENTITY_TO_READ);
    if (lack && !stack_tf_failed(call) && !call->deferred)
        stack_tf_error(call, NULL, "The object has no identity",
                       "The import gave %s no `%s`, so there is nothing to read. Check the id or "
                       "the identity that you import.",
                       resource->name, lack->key);
    if (stack__imported_can_be_replaced(call->entity))
        stack__private_mark_import(call);
    /* The refresh that follows may still correct an id, so it is the one to give the identity. */
    if (!call->import_id) {
        stack__identity_derive(call);
    } else if (call->entity->identity) {
        call->identity = NULL;
        stack__private_mark_unread(call);
    }
}
