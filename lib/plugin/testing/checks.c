/* What Terraform demands of a plan, and of what follows from one. */
#include "plugin/testing/testing.h"

#include "plugin/engine/shape.h"
#include "plugin/value/compare.h"

static bool conforms(const stack__type *given, const stack__type *wanted)
{
    if (given == wanted || wanted->kind == STACK__TYPE_ANY)
        return true;
    if (given->kind != wanted->kind || given->count != wanted->count)
        return false;
    for (size_t i = 0; i < wanted->count; i++) {
        const stack__type_field *a = &given->members[i], *b = &wanted->members[i];
        if ((a->name && stack__text_compare(a->name, a->length, b->name, b->length) != 0) ||
            !conforms(a->type, b->type))
            return false;
    }
    return !wanted->element || conforms(given->element, wanted->element);
}

static bool may_become(stack__arena *arena, const stack_tf_value *before,
                       const stack_tf_value *after)
{
    stack__test_mismatch found = stack__test_difference(arena, before, after);
    return !found.before && !found.after;
}

/* Elements have no address, so each needs only some partner. Unknown ones may merge. */
static bool set_may_become(stack__arena *arena, const stack_tf_value *before,
                           const stack_tf_value *after)
{
    if (!stack__value_first_unknown(before))
        return stack__value_equal(arena, before, after);
    bool *partnered = stack__arena_array(arena, after->length, sizeof *partnered);
    size_t partners = 0;
    for (size_t i = 0; partnered && i < before->length; i++) {
        bool found = false;
        for (size_t j = 0; j < after->length; j++) {
            if ((found && partnered[j]) ||
                !may_become(arena, before->children->at[i], after->children->at[j]))
                continue;
            partners += !partnered[j];
            found = partnered[j] = true;
        }
        if (!found)
            return false;
    }
    return partners == after->length && after->length <= before->length;
}

stack__test_mismatch stack__test_difference(stack__arena *arena, const stack_tf_value *before,
                                            const stack_tf_value *after)
{
    const stack__test_mismatch here = {before, after}, none = {0};
    if (!before || !after)
        return here;
    if (before->state == STACK__VALUE_UNKNOWN)
        return conforms(after->type, before->type) ? none : here;
    stack_tf_kind kind = before->type->kind;
    if (before->state == STACK__VALUE_NULL || after->state != STACK__VALUE_KNOWN ||
        kind != after->type->kind || stack__kind_is_primitive(kind))
        return stack__value_equal(arena, before, after) ? none : here;
    if (kind == STACK_TF_SET)
        return set_may_become(arena, before, after) ? none : here;

    for (size_t i = 0; i < before->length; i++) {
        const stack_tf_value *child = before->children->at[i];
        stack__test_mismatch found =
            stack__test_difference(arena, child, stack__value_counterpart(after, child));
        if (found.before || found.after)
            return found;
    }
    for (size_t i = 0; i < after->length; i++)
        if (!stack__value_counterpart(before, after->children->at[i]))
            return (stack__test_mismatch){.after = after->children->at[i]};
    return none;
}

/* One place in a plan. `prior` may be NULL. */
typedef struct place {
    const stack_tf_value *prior, *config, *planned;
} place;

static bool refuse(const stack__test_block *block, place at, const char *rule)
{
    return stack__test_fail(
        block->test, "Provider produced invalid plan",
        "%s is planned as %s, but configured as %s. %s", stack__test_path(block->test, at.planned),
        stack__test_show(block, at.planned), stack__test_show(block, at.config), rule);
}

/* Unlike in stack__value_equal, two unknown values are alike. */
static bool is_identical(const stack__test_block *block, const stack_tf_value *a,
                         const stack_tf_value *b)
{
    stack__arena *arena = &block->test->scope->arena;
    return may_become(arena, a, b) && may_become(arena, b, a);
}

static bool check_attribute(const stack__test_block *block, const stack__attribute *attribute,
                            place at);

static const char keep_shape[] = "A plan must have the objects that the configuration has.";

static bool check_object(const stack__test_block *block, const stack__attribute *attribute,
                         place at)
{
    if (!at.config || at.config->state != STACK__VALUE_KNOWN ||
        at.planned->state != STACK__VALUE_KNOWN)
        return is_identical(block, at.config, at.planned) || refuse(block, at, keep_shape);
    bool valid = true;
    for (size_t i = 0; i < attribute->count; i++)
        valid &= check_attribute(block, &attribute->children[i],
                                 (place){stack__shape_member(at.prior, i),
                                         at.config->children->at[i], at.planned->children->at[i]});
    return valid;
}

static size_t fewest_elements(const stack_tf_value *set)
{
    return stack__value_first_unknown(set) ? 1 : set->length;
}

/* Terraform cannot pair a set's elements, so it hardly looks at them. */
static bool set_is_plausible(const stack__attribute *attribute, place at)
{
    if (!stack__attribute_has_flag(attribute, STACK_TF_BLOCK))
        return fewest_elements(at.planned) <= at.config->length &&
               fewest_elements(at.config) <= at.planned->length;
    for (size_t i = 0; i < at.planned->length; i++)
        if (at.planned->children->at[i]->state == STACK__VALUE_UNKNOWN)
            return false;
    return true;
}

static bool check_nested(const stack__test_block *block, const stack__attribute *attribute,
                         place at)
{
    if (!attribute->type->element)
        return check_object(block, attribute, at);
    if (at.config->state != STACK__VALUE_KNOWN || at.planned->state != STACK__VALUE_KNOWN)
        return refuse(block, at, keep_shape);
    if (attribute->type->kind == STACK_TF_SET)
        return set_is_plausible(attribute, at) || refuse(block, at, keep_shape);
    if (at.config->length != at.planned->length)
        return refuse(block, at, keep_shape);
    bool valid = true;
    for (size_t i = 0; i < at.planned->length; i++) {
        const stack_tf_value *element = at.planned->children->at[i];
        valid &= check_object(block, attribute,
                              (place){stack__value_counterpart(at.prior, element),
                                      stack__value_counterpart(at.config, element), element});
    }
    return valid;
}

static bool check_attribute(const stack__test_block *block, const stack__attribute *attribute,
                            place at)
{
    if (is_identical(block, at.config, at.planned) ||
        stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY))
        return true;
    if (stack__attribute_has_flag(attribute, STACK_TF_BLOCK))
        return check_nested(block, attribute, at);
    if (at.config->state == STACK__VALUE_NULL)
        return stack__attribute_has_flag(attribute, STACK_TF_COMPUTED) ||
               refuse(block, at, "A plan may fill in only a computed attribute.");
    /* This is how a provider says that the two mean the same. */
    if (!stack_tf_is_null(at.prior, NULL) && is_identical(block, at.prior, at.planned))
        return true;
    if (attribute->object)
        return check_nested(block, attribute, at);
    return refuse(block, at, "A plan must keep a configured value, or else the prior one.");
}

bool stack__test_check_plan(const stack__test_block *block, const stack_tf_value *prior,
                            const stack_tf_value *config, const stack_tf_value *planned)
{
    return check_object(block, &block->entity->root, (place){prior, config, planned});
}
