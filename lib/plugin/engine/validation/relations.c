#include "plugin/engine/validation/relations.h"

#include "plugin/engine/shape.h"
#include "plugin/rules/describe.h"
#include "plugin/value/compare.h"

static const stack__relation *relations_of(const stack__attribute *parent)
{
    return parent->rules ? parent->rules->relations : NULL;
}

/* Terraform sends blocks that were left out as an empty collection, or as a group of such. */
stack__presence stack__presence_of(const stack__attribute *parent, const stack_tf_value *object,
                                   size_t index)
{
    const stack__attribute *attribute = &parent->children[index];
    const stack_tf_value *value = object->children->at[index];
    if (value->state != STACK__VALUE_KNOWN)
        return value->state == STACK__VALUE_NULL ? STACK__PRESENCE_UNSET : STACK__PRESENCE_UNKNOWN;
    if (stack__attribute_has_flag(attribute, STACK_TF_BLOCK | STACK_TF_VARIADIC) &&
        attribute->type->element)
        return value->length ? STACK__PRESENCE_SET : STACK__PRESENCE_UNSET;
    if (!stack__attribute_has_flag(attribute, STACK_TF_GROUP))
        return STACK__PRESENCE_SET;
    stack__presence most = STACK__PRESENCE_UNSET;
    for (size_t i = 0; i < attribute->count; i++) {
        stack__presence presence = stack__presence_of(attribute, value, i);
        most = presence > most ? presence : most;
    }
    return most;
}

static bool is_broken(const stack__relation *relation, const stack__attribute *parent,
                      const stack_tf_value *object)
{
    if (relation->kind == STACK__RELATION_REQUIREMENT)
        return stack__presence_of(parent, object, relation->members[0]) == STACK__PRESENCE_SET &&
               stack__presence_of(parent, object, relation->members[1]) == STACK__PRESENCE_UNSET;
    size_t counts[STACK__PRESENCE_SET + 1] = {0};
    for (size_t i = 0; i < relation->count; i++)
        counts[stack__presence_of(parent, object, relation->members[i])]++;
    return (relation->kind != STACK__RELATION_AT_LEAST_ONE && counts[STACK__PRESENCE_SET] > 1) ||
           (relation->kind != STACK__RELATION_CONFLICT &&
            counts[STACK__PRESENCE_UNSET] == relation->count);
}

static void report_group(const stack__findings *findings, const stack__relation *relation,
                         const stack__attribute *parent, const stack_tf_value *object)
{
    size_t set = 0;
    for (size_t i = 0; i < relation->count; i++)
        set += stack__presence_of(parent, object, relation->members[i]) == STACK__PRESENCE_SET;

    /* It names those that are set, or else all that could be. */
    stack__buffer names = {0};
    const stack_tf_value *at = object;
    for (size_t i = 0, listed = 0; i < relation->count; i++) {
        const stack_tf_value *member = object->children->at[relation->members[i]];
        if (set && stack__presence_of(parent, object, relation->members[i]) != STACK__PRESENCE_SET)
            continue;
        stack__describe_separator(&names, listed++, set ? set : relation->count, " and ");
        stack__buffer_string(&names, stack__findings_label(findings, member));
        at = set ? member : at;
    }
    findings->call->scope.arena.failed |= names.failed;
    if (set)
        stack__diagnose_plainly(findings->call, at, "Conflicting arguments",
                                "%s cannot be set together. Keep one of them.",
                                stack__buffer_text(&names));
    else
        stack__diagnose_plainly(
            findings->call, at, "Missing required argument", "Set %s one of %s.",
            relation->kind == STACK__RELATION_EXACTLY_ONE ? "exactly" : "at least",
            stack__buffer_text(&names));
    stack__buffer_free(&names);
}

void stack__relations_validate(stack__findings *findings, const stack__attribute *parent,
                               stack_tf_value *object)
{
    stack_tf_value *const *members = object->children->at;
    for (const stack__relation *next = relations_of(parent); next; next = next->next) {
        if (stack__findings_are_full(findings) || !is_broken(next, parent, object))
            continue;
        if (next->kind == STACK__RELATION_REQUIREMENT) {
            const stack_tf_value *asker = members[next->members[0]];
            stack__diagnose_plainly(findings->call, asker, "Missing required argument",
                                    "%s requires %s. Set both, or leave out the first.",
                                    stack__findings_label(findings, asker),
                                    stack__findings_label(findings, members[next->members[1]]));
        } else {
            report_group(findings, next, parent, object);
        }
        for (size_t i = next->kind == STACK__RELATION_REQUIREMENT; i < next->count; i++)
            stack__findings_flag(findings, members[next->members[i]]);
    }
}

/* ---- Generated configuration ---- */

static void unset(stack__arena *arena, const stack__attribute *attribute, stack_tf_value *value)
{
    bool is_group = stack__attribute_has_flag(attribute, STACK_TF_GROUP);
    stack__value_reset(value, STACK__VALUE_NULL);
    if (is_group ||
        (stack__attribute_has_flag(attribute, STACK_TF_BLOCK) && attribute->type->element))
        stack__value_open(arena, value, 0);
    for (size_t i = 0; is_group && i < stack__value_count(value); i++)
        unset(arena, &attribute->children[i], value->children->at[i]);
}

/* Above 0. Highest is what cannot be left out without planning a change. */
static int worth_of(stack__arena *arena, const stack__attribute *attribute,
                    const stack_tf_value *value)
{
    if (attribute->fallback)
        return stack__value_equal(arena, value, attribute->fallback) ? 1 : 4;
    if (!stack__attribute_has_flag(attribute, STACK_TF_COMPUTED))
        return value->length ? 4 : 3;
    /* Terraform writes null for a sensitive value. */
    return value->length && !stack__attribute_has_flag(attribute, STACK_TF_SENSITIVE) ? 2 : 1;
}

/* Whether it has unset anything. */
static bool unset_rivals(stack__arena *arena, const stack__relation *relation,
                         const stack__attribute *parent, stack_tf_value *object)
{
    if (relation->kind == STACK__RELATION_REQUIREMENT ||
        relation->kind == STACK__RELATION_AT_LEAST_ONE || !is_broken(relation, parent, object))
        return false;
    size_t kept = 0;
    int best = 0;
    for (size_t i = 0; i < relation->count; i++) {
        size_t member = relation->members[i];
        int worth = stack__presence_of(parent, object, member) == STACK__PRESENCE_SET
                        ? worth_of(arena, &parent->children[member], object->children->at[member])
                        : 0;
        kept = worth > best ? member : kept;
        best = worth > best ? worth : best;
    }
    for (size_t i = 0; best && i < relation->count; i++) {
        size_t member = relation->members[i];
        if (member != kept)
            unset(arena, &parent->children[member], object->children->at[member]);
    }
    return best > 0;
}

static bool unset_lacking(stack__arena *arena, const stack__relation *relation,
                          const stack__attribute *parent, stack_tf_value *object)
{
    const stack__attribute *asker = &parent->children[relation->members[0]];
    if (relation->kind != STACK__RELATION_REQUIREMENT ||
        stack__attribute_has_flag(asker, STACK_TF_REQUIRED) || !is_broken(relation, parent, object))
        return false;
    unset(arena, asker, object->children->at[relation->members[0]]);
    return true;
}

static void keep_in(stack__arena *arena, const stack__attribute *parent, stack_tf_value *object)
{
    if (object->state != STACK__VALUE_KNOWN)
        return;
    for (size_t i = 0; i < parent->count; i++) {
        const stack__attribute *child = &parent->children[i];
        for (size_t j = 0; j < stack__nested_count(child, object->children->at[i]); j++)
            keep_in(arena, child, stack__nested_at(child, object->children->at[i], j));
    }
    /* A value that lacks what it requires goes first, so that it does not win over a rival. Each
     * round unsets something, so they end. */
    for (bool changed = true; changed;) {
        const stack__relation *next;
        changed = false;
        for (next = relations_of(parent); next && !changed; next = next->next)
            changed = unset_lacking(arena, next, parent, object);
        for (next = relations_of(parent); next && !changed; next = next->next)
            changed = unset_rivals(arena, next, parent, object);
    }
}

void stack__relations_enforce(stack_tf_call *call)
{
    if (call->self)
        keep_in(&call->scope.arena, &call->entity->root, call->self);
}
