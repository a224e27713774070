/* Reading what Terraform stored: state of this or an older version, or of another type. */
#include "plugin/engine/engine.h"
#include "plugin/engine/resource/private.h"
#include "plugin/engine/run.h"
#include "plugin/engine/semantic/fill.h"
#include "plugin/engine/shape.h"
#include "plugin/value/codec.h"

#include <inttypes.h>
#include <string.h>

static const char unreadable[] = "Stored state cannot be read";

static bool parse(stack_tf_call *call, stack__json *root, const char *json, size_t length)
{
    stack__json_error error = {.reason = "it is not an object"};
    if (length == 0)
        stack_tf_error(call, NULL, unreadable,
                       "It holds no JSON. If it is from before Terraform 0.12, apply it once with "
                       "Terraform 0.13 and the provider that wrote it.");
    else if (!stack__json_parse(root, json, length, &error) || root->kind != STACK__JSON_OBJECT)
        stack_tf_error(call, NULL, unreadable,
                       "Its JSON is not valid (%s, at byte %zu). Restore the state from a backup.",
                       error.reason, error.offset);
    return !stack_tf_failed(call);
}

/* An object with the stored members that still fit, and null for the rest. */
static stack_tf_value *read_what_fits(stack_tf_call *call, const stack__type *type,
                                      stack__json stored)
{
    stack_tf_value *object = stack__value_new(&call->scope, type);
    if (!object || !stack__value_open(&call->scope.arena, object, 0))
        return NULL;
    for (size_t i = 0; i < type->count; i++) {
        stack_tf_value *member = object->children->at[i];
        stack__json json = stack__json_get(stored, member->key);
        if (json.kind == STACK__JSON_ABSENT)
            stack__value_assign(&call->scope.arena, member, type->members[i].fallback);
        else if (!stack__value_from_json(member, json, STACK__JSON_STORED))
            stack_tf_set_null(member, NULL);
    }
    return object;
}

static void migrate(stack_tf_call *call, stack__json stored, const char *name,
                    stack_tf_handler *handler)
{
    stack_tf_value *prior = stack__value_new(&call->scope, stack__type_simple(STACK__TYPE_ANY));
    call->self = read_what_fits(call, call->entity->root.type, stored);
    if (!prior || !call->self)
        return;
    if (!stack__value_from_json(prior, stored, STACK__JSON_PLAIN))
        stack__diagnose_misfit(call, unreadable, "");
    call->prior = prior;
    stack__fill_watch(call, STACK__FILL_PLAINLY, NULL);
    if (!stack_tf_failed(call))
        stack__run_handler(call, name, handler);
    /* Terraform would take that for an object that no longer exists. */
    if (call->self->state != STACK__VALUE_KNOWN)
        stack__diagnose_misuse(&call->scope, call->self, "was set to null in `upgrade` or `move`");
}

static void load(stack_tf_call *call, const char *json, size_t length, const char *name,
                 stack_tf_handler *handler)
{
    stack__json stored = {0};
    if (!parse(call, &stored, json, length))
        return;
    if (handler)
        migrate(call, stored, name, handler);
    else if ((call->self = stack__call_new_object(call)) != NULL &&
             !stack__value_from_json(call->self, stored, STACK__JSON_STORED))
        stack__diagnose_misfit(call, unreadable,
                               " Use the provider version that wrote the state, and report this to "
                               "the provider's author.");
    stack__shape_finish(call);
}

void stack__resource_upgrade(stack_tf_call *call, const char *json, size_t length)
{
    const stack_tf_resource *resource = &call->entity->resource;
    if (call->prior_version > resource->version)
        stack_tf_error(call, NULL, unreadable,
                       "It has schema version %" PRId64 ", and this provider knows versions up to "
                       "%u. Upgrade the provider.",
                       call->prior_version, resource->version);
    else
        load(call, json, length, "upgrade",
             call->prior_version < resource->version ? resource->upgrade : NULL);
}

void stack__resource_move(stack_tf_call *call, const char *json, size_t length)
{
    const stack_tf_resource *resource = &call->entity->resource;
    if (!stack__words_have(resource->moves_from, call->prior_type, strlen(call->prior_type))) {
        stack_tf_error(call, NULL, "Move not supported",
                       "%s cannot take over the state of %s. %s%s", resource->name,
                       call->prior_type,
                       resource->moves_from ? "It can be moved to from: "
                                            : "Remove the moved block, and import the object.",
                       resource->moves_from ? resource->moves_from : "");
        return;
    }
    bool imported = stack__private_take_import_mark(call);
    load(call, json, length, "move", resource->move);
    if (imported)
        stack__private_mark_import(call);
    stack__identity_derive(call);
}

/* The next refresh derives the identity anew, so a part that no longer fits can be null. */
void stack__identity_upgrade(stack_tf_call *call, const char *json, size_t length)
{
    stack__json stored = {0};
    /* Terraform also asks about state that was stored with no identity at all. */
    if (length == 0 || (length == 4 && memcmp(json, "null", 4) == 0)) {
        json = "{}";
        length = 2;
    }
    if (!call->entity->identity)
        stack_tf_error(call, NULL, unreadable,
                       "It holds an identity, but %s has none. Upgrade the provider.",
                       call->entity->name);
    else if (parse(call, &stored, json, length))
        call->identity = read_what_fits(call, call->entity->identity, stored);
}
