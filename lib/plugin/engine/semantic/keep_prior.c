#include "plugin/engine/semantic/keep_prior.h"

#include "plugin/engine/semantic/equal.h"
#include "plugin/engine/semantic/pairing.h"
#include "plugin/engine/shape.h"
#include "plugin/model/marks.h"

typedef struct walk {
    stack_tf_call *call;
    bool is_plan;
} walk;

/* Known values from anywhere in a tree. */
typedef struct group {
    stack_tf_value **at;
    size_t count;
} group;

static group new_group(stack_tf_call *call, size_t capacity)
{
    return (group){stack__arena_array(&call->scope.arena, capacity, sizeof(stack_tf_value *)), 0};
}

static void add(group *to, stack_tf_value *value)
{
    if (to->at && value->state == STACK__VALUE_KNOWN)
        to->at[to->count++] = value;
}

static group members_of(stack_tf_call *call, group objects, size_t index)
{
    group members = new_group(call, objects.count);
    for (size_t i = 0; i < objects.count; i++)
        add(&members, objects.at[i]->children->at[index]);
    return members;
}

static group elements_of(stack_tf_call *call, group collections)
{
    size_t total = 0;
    for (size_t i = 0; i < collections.count; i++)
        total += collections.at[i]->length;
    group elements = new_group(call, total);
    for (size_t i = 0; i < collections.count; i++)
        for (size_t j = 0; j < collections.at[i]->length; j++)
            add(&elements, collections.at[i]->children->at[j]);
    return elements;
}

/* The elements of a set but those that `skipped` marks, which may be NULL. */
static group elements_but(stack_tf_call *call, const stack_tf_value *set, const bool *skipped)
{
    group elements = new_group(call, set->length);
    for (size_t i = 0; i < set->length; i++)
        if (!skipped || !skipped[i])
            add(&elements, set->children->at[i]);
    return elements;
}

/* Replaces each value with a semantically equal prior one, so that Terraform sees no change. One
 * that is there byte for byte stays. */
static void take_priors(const stack__semantic_subject *subject, group values, group priors)
{
    stack__arena *arena = &subject->call->scope.arena;
    stack__index exact = stack__index_of(arena, priors.at, priors.count, stack__hash_bytes, NULL);
    stack__index alike = {0};
    for (size_t i = 0; i < values.count && !arena->failed; i++) {
        if (stack__index_holds(arena, exact, values.at[i]))
            continue;
        if (!alike.entries)
            alike = stack__index_of(arena, priors.at, priors.count, stack__semantic_hash, subject);
        const stack_tf_value *prior = stack__semantic_find(subject, alike, values.at[i]);
        if (prior)
            stack__value_assign(arena, values.at[i], prior);
    }
}

static void take_priors_inside(stack_tf_call *call, const stack__attribute *attribute,
                               group objects, group priors)
{
    for (size_t i = 0; objects.count && priors.count && i < attribute->count; i++) {
        const stack__attribute *child = &attribute->children[i];
        if (!stack__attribute_has_flag(child, STACK__HOLDS_SEMANTIC_EQUALITY))
            continue;
        group ours = members_of(call, objects, i), theirs = members_of(call, priors, i);
        if (!child->object)
            take_priors(&(const stack__semantic_subject){call, child, false}, ours, theirs);
        else if (child->type->element)
            take_priors_inside(call, child, elements_of(call, ours), elements_of(call, theirs));
        else
            take_priors_inside(call, child, ours, theirs);
    }
}

/* An element that has changed has no partner, yet its other members have not changed: one with
 * REPLACE must not look as if it had. The last resort is every old element, so that a member
 * keeps the same text once the values that the plan did not know are known. */
static void keep_in_unpaired(stack_tf_call *call, const stack__attribute *attribute,
                             const stack_tf_value *set, const stack_tf_value *prior,
                             const stack_tf_value **partners)
{
    bool *paired = stack__arena_array(&call->scope.arena, set->length, sizeof *paired);
    bool *taken = stack__arena_array(&call->scope.arena, prior->length, sizeof *taken);
    if (!paired || !taken)
        return;
    for (size_t i = 0; i < set->length; i++)
        if (partners[i])
            paired[i] = taken[partners[i]->place] = true;
    take_priors_inside(call, attribute, elements_but(call, set, paired),
                       elements_but(call, prior, taken));
    take_priors_inside(call, attribute, elements_but(call, set, NULL),
                       elements_but(call, prior, NULL));
}

static void keep_in_leaf(const walk *in, stack__semantic_subject subject, stack_tf_value *value,
                         const stack_tf_value *prior)
{
    stack__arena *arena = &in->call->scope.arena;
    if (!prior || stack__value_equal(arena, value, prior))
        return;
    if (stack__semantic_equal(&subject, value, prior)) {
        stack__value_assign(arena, value, prior);
        return;
    }
    if (in->is_plan ||
        !stack__attribute_has_flag(subject.attribute, STACK_TF_JSON | STACK_TF_IGNORE_CASE) ||
        stack__value_count(value) == 0 || stack__value_count(prior) == 0)
        return;
    subject.is_part = true;
    if (value->type->kind == STACK_TF_SET) {
        take_priors(&subject, elements_but(in->call, value, NULL),
                    elements_but(in->call, prior, NULL));
        return;
    }
    for (size_t i = 0; i < value->length; i++) {
        stack_tf_value *element = value->children->at[i];
        keep_in_leaf(in, subject, element, stack__value_counterpart(prior, element));
    }
}

static void keep_prior(const walk *in, const stack__attribute *attribute, stack_tf_value *value,
                       const stack_tf_value *prior)
{
    if (!stack__attribute_has_flag(attribute, STACK__HOLDS_SEMANTIC_EQUALITY) || !value || !prior ||
        value->state != STACK__VALUE_KNOWN || prior->state != STACK__VALUE_KNOWN)
        return;
    stack__scope *scope = &in->call->scope;
    if (!attribute->object) {
        keep_in_leaf(in, (stack__semantic_subject){in->call, attribute, false}, value, prior);
        return;
    }
    bool is_set = attribute->type->kind == STACK_TF_SET;
    const stack_tf_value *written = is_set && in->is_plan ? stack__value_clone(scope, value) : NULL;
    const stack_tf_value **partners =
        stack__nested_pair(in->call, attribute, value, prior, STACK__PAIR_BY_PLACE);
    for (size_t i = 0; partners && i < stack__nested_count(attribute, value); i++) {
        const stack_tf_value *object = stack__nested_at(attribute, value, i);
        for (size_t j = 0; j < stack__value_count(object); j++)
            keep_prior(in, &attribute->children[j], object->children->at[j],
                       stack__shape_member(partners[i], j));
    }
    if (partners && is_set)
        keep_in_unpaired(in->call, attribute, value, prior, partners);
    /* Terraform would merge two elements that have become equal, and miss one. */
    if (written && stack__set_repeats_an_element(&scope->arena, value))
        stack__value_assign(&scope->arena, value, written);
}

void stack__plan_keep_prior(stack_tf_call *call)
{
    keep_prior(&(const walk){call, true}, &call->entity->root, call->self, call->prior);
}

void stack__result_keep_prior(stack_tf_call *call, const stack_tf_value *before)
{
    keep_prior(&(const walk){call, false}, &call->entity->root, call->self, before);
}
