#include "plugin/engine/resource/identity.h"

#include "plugin/engine/engine.h"
#include "plugin/engine/semantic/equal.h"
#include "plugin/engine/shape.h"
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
    const stack__semantic_subject subject = {
        call, stack__attribute_child(&call->entity->root, part->key, part->place), false};
    if (stack_tf_is_null(old, NULL) || is_same_part(&call->scope.arena, part, old))
        return;
    if (stack__semantic_equal(&subject, part, old))
        stack__value_assign(&call->scope.arena, part, old);
    else if (!call->entity->resource.identity_may_change)
        stack__value_misuse(part, "changed, but it is part of the resource's identity");
}

/* NULL if the resource has none, the object is null or memory runs out. */
static stack_tf_value *identity_of(stack_tf_call *call, const stack_tf_value *object)
{
    const stack__type *type = call->entity->identity;
    stack_tf_value *identity =
        type && stack__value_count(object) ? stack__value_new(&call->scope, type) : NULL;
    return identity && stack__value_assign(&call->scope.arena, identity, object) ? identity : NULL;
}

void stack__identity_recall(stack_tf_call *call)
{
    if (stack__value_count(call->identity) == 0)
        call->identity = identity_of(call, call->prior);
}

void stack__identity_derive(stack_tf_call *call)
{
    const stack_tf_value *before = call->identity;
    stack_tf_value *identity = identity_of(call, call->self);
    bool any_set = false;
    for (size_t i = 0; i < stack__value_count(identity); i++) {
        stack_tf_value *part = identity->children->at[i];
        any_set |= part->state == STACK__VALUE_KNOWN;
        check_part(call, part, stack__shape_member(before, i));
    }
    call->identity = any_set ? identity : NULL;
}

/* An empty id from an API leads to the same URL as none. */
static bool is_missing(const stack__attribute *attribute, const stack_tf_value *member)
{
    return member->state != STACK__VALUE_KNOWN ||
           (member->type->kind == STACK_TF_STRING && member->length == 0 &&
            !stack__attribute_has_flag(attribute, STACK_TF_REQUIRED | STACK_TF_OPTIONAL));
}

/* The first IDENTITY member with none of the flags, if all such members are missing. */
static const stack_tf_value *first_if_all_missing(const stack__attribute *root,
                                                  const stack_tf_value *object, unsigned but)
{
    const stack_tf_value *first = NULL;
    for (size_t i = 0; i < object->length; i++) {
        const stack__attribute *attribute = &root->children[i];
        if (!stack__attribute_has_flag(attribute, STACK_TF_IDENTITY) ||
            stack__attribute_has_flag(attribute, but))
            continue;
        if (!is_missing(attribute, object->children->at[i]))
            return NULL;
        first = first ? first : object->children->at[i];
    }
    return first;
}

/* Beside an identity that lacks it, an import attribute is only another way to find the object. */
static bool needs_import_attribute(const stack__entity *entity, const stack__attribute *attribute)
{
    if (!entity->identity)
        return stack__attribute_has_flag(attribute, STACK_TF_REQUIRED | STACK_TF_COMPUTED);
    return stack__attribute_has_flag(attribute, STACK_TF_IDENTITY) &&
           !stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL);
}

const stack_tf_value *stack__identity_lack(const stack_tf_call *call, const stack_tf_value *object,
                                           stack__identity_need need)
{
    const stack__entity *entity = call->entity;
    if (stack__value_count(object) == 0)
        return NULL;
    const char *import_name = entity->resource.import_attribute;
    const stack_tf_value *imported = import_name ? stack_tf_get(object, import_name) : NULL;
    bool in_full = need == STACK__IDENTITY_IN_FULL;
    for (size_t i = 0; i < object->length; i++) {
        const stack__attribute *attribute = &entity->root.children[i];
        const stack_tf_value *member = object->children->at[i];
        bool is_imported = imported && member == imported;
        bool is_needed = is_imported
                             ? needs_import_attribute(entity, attribute)
                             : in_full && stack__attribute_has_flag(attribute, STACK_TF_IDENTITY) &&
                                   stack__attribute_has_flag(attribute, STACK_TF_REQUIRED);
        if (is_needed && is_missing(attribute, member))
            return member;
        if (!in_full && is_imported && !is_missing(attribute, member))
            return NULL;
    }
    /* Some of the parts that the API gives may be null, but not all. */
    const stack_tf_value *given =
        in_full ? first_if_all_missing(&entity->root, object, STACK_TF_REQUIRED | STACK_TF_OPTIONAL)
                : NULL;
    return given ? given : first_if_all_missing(&entity->root, object, 0);
}

bool stack__identity_require(stack_tf_call *call, stack__identity_need need)
{
    const stack_tf_value *lack = stack__identity_lack(call, call->prior, need);
    if (lack)
        stack_tf_error(call, NULL, "The state does not identify the object",
                       "The stored %s has no `%s`, so the provider cannot tell which object it "
                       "stands for, and has sent nothing. Restore the state from a backup, or "
                       "remove the resource with `state rm` and import the object again.",
                       call->entity->name, lack->key);
    return !lack;
}

static const stack_tf_value *find_loss(const stack_tf_call *call)
{
    for (size_t i = 0; i < stack__value_count(call->self); i++) {
        const stack__attribute *attribute = &call->entity->root.children[i];
        const stack_tf_value *member = call->self->children->at[i];
        bool is_needed = stack__attribute_has_flag(attribute, STACK_TF_REQUIRED) ||
                         (stack__shape_names_object(call->entity, attribute) &&
                          !(call->entity->resource.identity_may_change &&
                            stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL)));
        if (is_needed && is_missing(attribute, member) &&
            !is_missing(attribute, call->prior->children->at[i]))
            return member;
    }
    return stack__identity_lack(call, call->self, STACK__IDENTITY_IN_FULL);
}

void stack__identity_check_refresh(stack_tf_call *call)
{
    const stack_tf_value *loss = find_loss(call);
    if (loss)
        stack_tf_error(call, loss, "Incomplete reply",
                       "Reading %s gave no `%s`, so the state is left as it was. Check that the "
                       "provider reaches the right API, and try again. If the object really has "
                       "no `%s` now, apply with -refresh=false.",
                       call->entity->name, loss->key, loss->key);
}
