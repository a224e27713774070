#include "plugin/engine/semantic/pairing.h"

#include "plugin/engine/semantic/equal.h"
#include "plugin/engine/shape.h"

/* The closest pairs are made first. */
typedef enum closeness {
    IDENTICAL,
    NOTHING_DIFFERS, /* A computed member may be missing on one side. */
    CONFIGURED_ALIKE
} closeness;

typedef struct search {
    stack_tf_call *call;
    const stack__attribute *attribute;
    closeness wanted;
} search;

static bool may_be_left_to_provider(const stack__attribute *attribute)
{
    return stack__attribute_has_flag(attribute, STACK_TF_COMPUTED) && !attribute->fallback;
}

static uint64_t hash_object(const void *context, const stack_tf_value *object)
{
    const search *in = context;
    uint64_t hash = 0;
    for (size_t i = 0; i < stack__value_count(object); i++) {
        const stack__attribute *child = &in->attribute->children[i];
        stack_tf_value *member = object->children->at[i];
        if (stack__attribute_has_flag(child, STACK_TF_LOCAL) ||
            (in->wanted != IDENTICAL && may_be_left_to_provider(child)))
            continue;
        uint64_t part = 0;
        if (!child->object && in->wanted == IDENTICAL)
            part = stack__value_hash(member);
        else if (!child->object)
            part = stack__semantic_hash(&(const stack__semantic_subject){in->call, child, false},
                                        member);
        for (size_t j = 0; j < stack__nested_count(child, member); j++)
            part += hash_object(&(const search){in->call, child, in->wanted},
                                stack__nested_at(child, member, j));
        hash = stack__hash_mix(hash, part);
    }
    return hash;
}

/* Looks at the members about which equal hashes say nothing. */
static bool agree(const search *in, const stack_tf_value *a, const stack_tf_value *b)
{
    if (in->wanted == IDENTICAL || stack__value_count(b) == 0)
        return true;
    for (size_t i = 0; i < stack__value_count(a); i++) {
        const stack__attribute *child = &in->attribute->children[i];
        const stack_tf_value *left = a->children->at[i], *right = b->children->at[i];
        bool counts = may_be_left_to_provider(child) ? in->wanted == NOTHING_DIFFERS
                                                     : child->declared.same != NULL;
        if (counts && !child->object && !stack__attribute_has_flag(child, STACK_TF_LOCAL) &&
            left->state == STACK__VALUE_KNOWN && right->state == STACK__VALUE_KNOWN &&
            !stack__semantic_equal(&(const stack__semantic_subject){in->call, child, false}, left,
                                   right))
            return false;
    }
    return true;
}

static const stack_tf_value *take_partner(const search *in, stack__index others, bool *taken,
                                          const stack_tf_value *element)
{
    uint64_t hash = hash_object(in, element);
    for (const stack__index_entry *entry = stack__index_seek(others, hash);
         entry != others.end && entry->hash == hash; entry++)
        if (!taken[entry->value->place] && agree(in, element, entry->value)) {
            taken[entry->value->place] = true;
            return entry->value;
        }
    return NULL;
}

static void pair_set(search in, const stack_tf_value *set, const stack_tf_value *other,
                     const stack_tf_value **partners)
{
    stack__arena *arena = &in.call->scope.arena;
    size_t count = stack__value_count(set), other_count = stack__value_count(other);
    size_t left = count < other_count ? count : other_count;
    bool *taken = stack__arena_array(arena, other_count, sizeof *taken);
    for (; taken && left && in.wanted <= CONFIGURED_ALIKE; in.wanted++) {
        stack__index others = stack__index_build(arena, other, hash_object, &in);
        for (size_t i = 0; i < count; i++)
            if (!partners[i]) {
                partners[i] = take_partner(&in, others, taken, set->children->at[i]);
                left -= partners[i] != NULL;
            }
    }
}

const stack_tf_value **stack__nested_pair(stack_tf_call *call, const stack__attribute *attribute,
                                          stack_tf_value *value, const stack_tf_value *other)
{
    size_t count = stack__nested_count(attribute, value);
    const stack_tf_value **partners =
        stack__arena_array(&call->scope.arena, count, sizeof *partners);
    if (partners && attribute->type->kind == STACK_TF_SET)
        pair_set((search){call, attribute, IDENTICAL}, value, other, partners);
    else
        for (size_t i = 0; partners && i < count; i++)
            partners[i] =
                stack__nested_counterpart(attribute, other, stack__nested_at(attribute, value, i));
    return partners;
}
