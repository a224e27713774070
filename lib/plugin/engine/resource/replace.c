/* Finds the changes in a plan that replace the resource. */
#include "plugin/engine/engine.h"
#include "plugin/engine/semantic/pairing.h"
#include "plugin/engine/shape.h"
#include "plugin/model/marks.h"
#include "plugin/value/compare.h"

static uint64_t digest_value(const stack__attribute *attribute, const stack_tf_value *value);

/* Digests of the REPLACE attributes inside; 0 if none of them is set. They serve where elements
 * cannot be paired up: in sets, and where one side has none. */
static uint64_t digest_object(const stack__attribute *attribute, const stack_tf_value *object)
{
    uint64_t digest = 0;
    if (!object)
        return 0;
    if (object->state == STACK__VALUE_UNKNOWN) {
        /* It may turn out to hold anything. */
        for (size_t i = 0; i < attribute->count; i++)
            digest |= stack__attribute_has_flag(&attribute->children[i], STACK_TF_REPLACE) ||
                      digest_object(&attribute->children[i], object);
        return digest;
    }
    for (size_t i = 0; i < stack__value_count(object); i++) {
        uint64_t part = digest_value(&attribute->children[i], object->children->at[i]);
        if (part)
            digest = stack__hash_mix(digest + i, part);
    }
    return digest;
}

static uint64_t digest_value(const stack__attribute *attribute, const stack_tf_value *value)
{
    if (stack__attribute_has_flag(attribute, STACK_TF_REPLACE))
        return stack__value_hash(value);
    if (!attribute->object || !value)
        return 0;
    if (!attribute->type->element || value->state != STACK__VALUE_KNOWN)
        return digest_object(attribute, value);
    uint64_t digest = 0;
    for (size_t i = 0; i < value->length; i++)
        digest += digest_object(attribute, value->children->at[i]);
    return digest;
}

static void compare(stack_tf_call *call, const stack__attribute *attribute,
                    const stack_tf_value *planned, const stack_tf_value *prior);

static void compare_objects(stack_tf_call *call, const stack__attribute *attribute,
                            const stack_tf_value *planned, const stack_tf_value *prior)
{
    if (stack__value_count(planned) == 0 || stack__value_count(prior) == 0) {
        if (digest_object(attribute, planned) != digest_object(attribute, prior))
            stack_tf_require_replace(call, planned);
        return;
    }
    for (size_t i = 0; i < attribute->count; i++)
        compare(call, &attribute->children[i], planned->children->at[i], prior->children->at[i]);
}

static void compare_elements(stack_tf_call *call, const stack__attribute *attribute,
                             const stack_tf_value *planned, const stack_tf_value *prior)
{
    bool unpaired_matters = false;
    for (size_t i = 0; i < planned->length; i++) {
        const stack_tf_value *element = planned->children->at[i];
        const stack_tf_value *before = stack__value_counterpart(prior, element);
        if (before)
            compare_objects(call, attribute, element, before);
        else
            unpaired_matters |= digest_object(attribute, element) != 0;
    }
    for (size_t i = 0; i < stack__value_count(prior); i++) {
        const stack_tf_value *before = prior->children->at[i];
        unpaired_matters |=
            !stack__value_counterpart(planned, before) && digest_object(attribute, before) != 0;
    }
    if (unpaired_matters)
        stack_tf_require_replace(call, planned);
}

/* Elements with a key may move. Terraform would look for a change at an element's position, so the
 * whole collection is blamed. */
static void compare_by_key(stack_tf_call *call, const stack__attribute *attribute,
                           const stack_tf_value *planned, const stack_tf_value *prior)
{
    const stack_tf_value **partners =
        stack__nested_pair(call, attribute, planned, prior, STACK__PAIR_SURELY);
    bool differs = digest_value(attribute, planned) != digest_value(attribute, prior);
    for (size_t i = 0; partners && !differs && i < stack__value_count(planned); i++)
        differs = digest_object(attribute, planned->children->at[i]) !=
                  digest_object(attribute, partners[i]);
    if (differs)
        stack_tf_require_replace(call, planned);
}

static void compare(stack_tf_call *call, const stack__attribute *attribute,
                    const stack_tf_value *planned, const stack_tf_value *prior)
{
    if (stack__attribute_has_flag(attribute, STACK_TF_REPLACE)) {
        if (!stack__value_equal(&call->scope.arena, planned, prior))
            stack_tf_require_replace(call, planned);
    } else if (!attribute->object) {
        return;
    } else if (!attribute->type->element) {
        compare_objects(call, attribute, planned, prior);
    } else if (stack__attribute_has_flag(attribute, STACK__KEYED)) {
        compare_by_key(call, attribute, planned, prior);
    } else if (attribute->type->kind != STACK_TF_SET && planned->state == STACK__VALUE_KNOWN) {
        compare_elements(call, attribute, planned, prior);
    } else if (digest_value(attribute, planned) != digest_value(attribute, prior)) {
        stack_tf_require_replace(call, planned);
    }
}

void stack__plan_find_replacements(stack_tf_call *call)
{
    if (!stack_tf_failed(call))
        compare_objects(call, &call->entity->root, call->self, call->prior);
}
