/* Elements are paired in passes, the surest first. Each pass hashes what is left on both sides, and
 * looks only at elements with the same hash. */
#include "plugin/engine/semantic/pairing.h"

#include "plugin/engine/semantic/equal.h"
#include "plugin/engine/shape.h"
#include "plugin/model/marks.h"
#include "plugin/value/form.h"

#include <string.h>

enum {
    /* Only elements that differ in which computed members they have need passes of their own. */
    MAX_PATTERNS = 32,
    /* What a `same` callback takes for equal has no hash, so it is asked about each pair. */
    MAX_CALLBACKS = 1 << 16
};

typedef enum closeness {
    SAME_KEY,
    IDENTICAL, /* Byte for byte, and in the LOCAL settings too. */
    ALIKE
} closeness;

/* A bit for each of an object's first 64 members that the provider may fill in. */
typedef uint64_t pattern;

typedef struct search {
    stack_tf_call *call;
    const stack__attribute *attribute;
    stack__pairing pairing;
    const stack_tf_value **partners;
    bool *taken;
    size_t left; /* How many more pairs there can be. */
    closeness wanted;
    pattern computed; /* The computed members that this pass compares. */
} search;

static bool may_be_left_to_provider(const stack__attribute *attribute)
{
    return stack__attribute_has_flag(attribute, STACK_TF_COMPUTED) && !attribute->fallback;
}

static bool is_echoed(const stack__attribute *attribute)
{
    return !stack__attribute_has_flag(attribute, STACK_TF_LOCAL | STACK_TF_WRITE_ONLY);
}

static bool is_known(const stack_tf_value *value)
{
    return value->state == STACK__VALUE_KNOWN && !stack__value_first_unknown(value);
}

static bool is_key(const stack__attribute *parent, const stack__attribute *child)
{
    if (stack__attribute_has_flag(parent, STACK__KEYED))
        return stack__attribute_has_flag(child, STACK_TF_KEY);
    return may_be_left_to_provider(child) && is_echoed(child) &&
           strcmp(child->declared.name, "id") == 0;
}

bool stack__nested_has_key(const stack__attribute *attribute, const stack_tf_value *element)
{
    bool found = false;
    for (size_t i = 0; i < stack__value_count(element); i++) {
        const stack__attribute *child = &attribute->children[i];
        const stack_tf_value *member = element->children->at[i];
        if (!is_key(attribute, child))
            continue;
        if (may_be_left_to_provider(child) ? !is_known(member)
                                           : stack__value_first_unknown(member) != NULL)
            return false;
        found = true;
    }
    return found;
}

static uint64_t hash_settings(const search *in, const stack__attribute *attribute,
                              const stack_tf_value *object, pattern computed);

static uint64_t hash_member(const search *in, const stack__attribute *attribute,
                            stack_tf_value *member)
{
    if (attribute->object && member->state != STACK__VALUE_UNKNOWN) {
        uint64_t hash = 0;
        for (size_t i = 0; i < stack__nested_count(attribute, member); i++) {
            uint64_t part = hash_settings(in, attribute, stack__nested_at(attribute, member, i), 0);
            hash += attribute->type->element ? stack__hash_mix(0, part) : part;
        }
        return hash;
    }
    if (in->wanted == IDENTICAL)
        return stack__value_hash(member);
    if (stack__attribute_has_flag(attribute, STACK__HOLDS_SEMANTIC_EQUALITY) &&
        !stack__form_is_empty(member))
        return stack__semantic_hash(&(const stack__semantic_subject){in->call, attribute, false},
                                    member);
    return stack__form_hash(&in->call->scope.arena, member);
}

/* Covers what users set, and the computed members in the pattern. It is 0 if all that is empty. */
static uint64_t hash_settings(const search *in, const stack__attribute *attribute,
                              const stack_tf_value *object, pattern computed)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < stack__value_count(object); i++) {
        const stack__attribute *child = &attribute->children[i];
        bool counts = is_echoed(child) ||
                      (in->wanted == IDENTICAL && stack__attribute_has_flag(child, STACK_TF_LOCAL));
        if (may_be_left_to_provider(child))
            counts = i < 64 && (computed >> i & 1);
        uint64_t part = counts ? hash_member(in, child, object->children->at[i]) : 0;
        if (part)
            hash += stack__hash_mix(i, part);
    }
    return hash;
}

static uint64_t hash_element(const void *context, const stack_tf_value *element)
{
    const search *in = context;
    if (in->wanted != SAME_KEY)
        return hash_settings(in, in->attribute, element, in->computed);
    uint64_t hash = 0;
    for (size_t i = 0; i < element->length; i++) {
        const stack__attribute *child = &in->attribute->children[i];
        if (is_key(in->attribute, child))
            hash = stack__hash_mix(hash, hash_member(in, child, element->children->at[i]));
    }
    return hash;
}

/* False while either is missing. */
static bool members_differ(stack_tf_call *call, const stack__attribute *attribute,
                           stack_tf_value *a, stack_tf_value *b)
{
    const search in = {.call = call, .wanted = ALIKE};
    if (a->state != STACK__VALUE_KNOWN || b->state != STACK__VALUE_KNOWN)
        return false;
    if (attribute->declared.same)
        return !stack__semantic_equal(&(const stack__semantic_subject){call, attribute, false}, a,
                                      b);
    return hash_member(&in, attribute, a) != hash_member(&in, attribute, b);
}

bool stack__nested_keys_differ(stack_tf_call *call, const stack__attribute *attribute,
                               const stack_tf_value *a, const stack_tf_value *b)
{
    for (size_t i = 0; stack__value_count(b) && i < stack__value_count(a); i++)
        if (is_key(attribute, &attribute->children[i]) &&
            members_differ(call, &attribute->children[i], a->children->at[i], b->children->at[i]))
            return true;
    return false;
}

/* Looks at the members about which equal hashes say nothing. What only the provider sets, such as a
 * status, may change in an element that its settings identify. */
static bool agree(const search *in, const stack_tf_value *a, const stack_tf_value *b)
{
    if (stack__attribute_has_flag(in->attribute, STACK__KEYED) || in->wanted == SAME_KEY) {
        bool differ = stack__nested_keys_differ(in->call, in->attribute, a, b);
        if (differ || in->wanted == SAME_KEY)
            return !differ;
    }
    bool has_settings = hash_settings(in, in->attribute, a, 0) != 0, state_differs = false;
    for (size_t i = 0; i < a->length; i++) {
        const stack__attribute *child = &in->attribute->children[i];
        stack_tf_value *left = a->children->at[i], *right = b->children->at[i];
        if (!is_echoed(child) || !(may_be_left_to_provider(child) || child->declared.same))
            continue;
        if (!members_differ(in->call, child, left, right))
            continue;
        if (stack__attribute_has_flag(child, STACK_TF_OPTIONAL | STACK_TF_REQUIRED))
            return false;
        state_differs = true;
    }
    return has_settings || !state_differs;
}

static void join(search *in, const stack_tf_value *element, const stack_tf_value *partner)
{
    in->partners[element->place] = partner;
    in->taken[partner->place] = true;
    in->left--;
}

static size_t size_of(stack__index group)
{
    return (size_t)(group.end - group.entries);
}

static bool are_all_the_same(stack__index group)
{
    uint64_t first = stack__value_hash(group.entries->value);
    for (const stack__index_entry *entry = group.entries + 1; entry != group.end; entry++)
        if (stack__value_hash(entry->value) != first)
            return false;
    return true;
}

/* Whether pairing the groups in order is no guess: nothing has moved, or the order cannot matter.
 */
static bool is_order_sure(const search *in, stack__index ours, stack__index theirs)
{
    if (size_of(ours) != size_of(theirs))
        return false;
    if (size_of(ours) == 1 || in->wanted == SAME_KEY)
        return size_of(ours) == 1;
    bool unmoved = in->attribute->type->kind == STACK_TF_LIST;
    for (size_t i = 0; unmoved && i < size_of(ours); i++)
        unmoved = ours.entries[i].value->place == theirs.entries[i].value->place;
    return unmoved || are_all_the_same(ours) || are_all_the_same(theirs);
}

/* The position of the one element of the group that agrees with `element`, or else its size. */
static size_t only_match(const search *in, const stack_tf_value *element, stack__index group)
{
    size_t size = size_of(group), found = size;
    for (size_t i = 0; i < size; i++) {
        if (!agree(in, element, group.entries[i].value))
            continue;
        if (found < size)
            return size;
        found = i;
    }
    return found;
}

static bool needs_callback(const search *in)
{
    for (size_t i = 0; i < in->attribute->count; i++)
        if (in->attribute->children[i].declared.same)
            return in->wanted != IDENTICAL;
    return false;
}

static void pair_by_callback(search *in, stack__index ours, stack__index theirs)
{
    for (size_t i = 0; i < size_of(ours); i++) {
        size_t match = only_match(in, ours.entries[i].value, theirs);
        if (match < size_of(theirs) && only_match(in, theirs.entries[match].value, ours) == i)
            join(in, ours.entries[i].value, theirs.entries[match].value);
    }
}

static void pair_groups(search *in, stack__index ours, stack__index theirs)
{
    size_t count = size_of(ours), other_count = size_of(theirs);
    if (needs_callback(in) && count <= MAX_CALLBACKS / other_count)
        pair_by_callback(in, ours, theirs);
    bool may_guess = in->pairing < STACK__PAIR_SURELY && in->wanted == ALIKE;
    if (!may_guess && !is_order_sure(in, ours, theirs))
        return;
    for (size_t i = 0; i < count && i < other_count; i++) {
        const stack_tf_value *element = ours.entries[i].value, *partner = theirs.entries[i].value;
        if (!in->partners[element->place] && !in->taken[partner->place] &&
            agree(in, element, partner))
            join(in, element, partner);
    }
}

static pattern pattern_of(const stack__attribute *attribute, const stack_tf_value *element)
{
    pattern known = 0;
    for (size_t i = 0; i < stack__value_count(element) && i < 64; i++) {
        const stack__attribute *child = &attribute->children[i];
        if (may_be_left_to_provider(child) && is_echoed(child) &&
            is_known(element->children->at[i]))
            known |= (pattern)1 << i;
    }
    return known;
}

static bool takes_part(const search *in, const stack_tf_value *element)
{
    if (in->wanted == SAME_KEY)
        return stack__nested_has_key(in->attribute, element);
    for (size_t i = 0; in->pairing == STACK__PAIR_SURELY_IN_PLAN && i < element->length; i++)
        if (is_echoed(&in->attribute->children[i]) &&
            stack__value_first_unknown(element->children->at[i]))
            return false;
    return stack__value_count(element) &&
           (pattern_of(in->attribute, element) & in->computed) == in->computed;
}

static stack__index index_unpaired(const search *in, const stack_tf_value *collection, bool is_ours)
{
    stack__arena *arena = &in->call->scope.arena;
    stack_tf_value **elements = stack__arena_array(arena, collection->length, sizeof *elements);
    size_t count = 0;
    for (size_t i = 0; elements && i < collection->length; i++)
        if (!(is_ours ? in->partners[i] != NULL : in->taken[i]) &&
            takes_part(in, collection->children->at[i]))
            elements[count++] = collection->children->at[i];
    return stack__index_of(arena, elements, count, hash_element, in);
}

static stack__index group_at(stack__index_entry *first, const stack__index_entry *end,
                             uint64_t hash)
{
    stack__index group = {first, first};
    while (group.end != end && group.end->hash == hash)
        group.end++;
    return group;
}

static void run_pass(search *in, closeness wanted, const stack_tf_value *value,
                     const stack_tf_value *other)
{
    if (in->left == 0)
        return;
    in->wanted = wanted;
    stack__index ours = index_unpaired(in, value, true), theirs = index_unpaired(in, other, false);
    while (ours.entries != ours.end) {
        uint64_t hash = ours.entries->hash;
        stack__index group = group_at(ours.entries, ours.end, hash);
        stack__index matches = group_at(stack__index_seek(theirs, hash), theirs.end, hash);
        if (matches.entries != matches.end)
            pair_groups(in, group, matches);
        ours.entries = group.end;
    }
}

/* Different patterns, those with the most members first. */
typedef struct patterns {
    pattern at[MAX_PATTERNS];
    size_t count;
} patterns;

static void add_pattern(patterns *to, pattern added)
{
    size_t place = 0;
    for (size_t i = 0; i < to->count; i++) {
        if (to->at[i] == added)
            return;
        place += __builtin_popcountll(to->at[i]) >= __builtin_popcountll(added);
    }
    if (to->count == MAX_PATTERNS)
        return;
    memmove(&to->at[place + 1], &to->at[place], (to->count++ - place) * sizeof added);
    to->at[place] = added;
}

static patterns patterns_in(const stack__attribute *attribute, const stack_tf_value *collection)
{
    patterns found = {0};
    for (size_t i = 0; i < collection->length; i++)
        add_pattern(&found, pattern_of(attribute, collection->children->at[i]));
    return found;
}

/* The computed members that an element on each side has, with and without those that users cannot
 * set. */
static patterns shared_patterns(const stack__attribute *attribute, const stack_tf_value *value,
                                const stack_tf_value *other)
{
    patterns ours = patterns_in(attribute, value), theirs = patterns_in(attribute, other);
    patterns shared = {.count = 1};
    pattern settable = 0;
    for (size_t i = 0; i < attribute->count && i < 64; i++)
        if (stack__attribute_has_flag(&attribute->children[i], STACK_TF_OPTIONAL))
            settable |= (pattern)1 << i;
    for (size_t i = 0; i < ours.count; i++)
        for (size_t j = 0; j < theirs.count; j++) {
            add_pattern(&shared, ours.at[i] & theirs.at[j]);
            add_pattern(&shared, ours.at[i] & theirs.at[j] & settable);
        }
    return shared;
}

static void pair_elements(search *in, const stack_tf_value *value, const stack_tf_value *other)
{
    in->left = value->length < other->length ? value->length : other->length;
    in->taken = stack__arena_array(&in->call->scope.arena, other->length, sizeof *in->taken);
    if (!in->taken)
        return;
    run_pass(in, SAME_KEY, value, other);
    patterns shared = in->left ? shared_patterns(in->attribute, value, other) : (patterns){0};
    for (size_t i = 0; i < shared.count; i++) {
        in->computed = shared.at[i];
        run_pass(in, IDENTICAL, value, other);
        run_pass(in, ALIKE, value, other);
    }
    if (in->pairing == STACK__PAIR_CLOSEST && in->attribute->type->kind == STACK_TF_LIST)
        for (size_t i = 0; i < value->length && i < other->length; i++)
            if (!in->partners[i] && !in->taken[i])
                join(in, value->children->at[i], other->children->at[i]);
}

static bool is_paired_by_place(const stack__attribute *attribute, stack__pairing pairing)
{
    if (attribute->type->kind != STACK_TF_LIST)
        return attribute->type->kind != STACK_TF_SET;
    /* A list of at most one block is how a single object has long been written. */
    return pairing == STACK__PAIR_BY_PLACE || (attribute->declared.max_items == 1 &&
                                               !stack__attribute_has_flag(attribute, STACK__KEYED));
}

const stack_tf_value **stack__nested_pair(stack_tf_call *call, const stack__attribute *attribute,
                                          const stack_tf_value *value, const stack_tf_value *other,
                                          stack__pairing pairing)
{
    size_t count = stack__nested_count(attribute, value);
    const stack_tf_value **partners =
        stack__arena_array(&call->scope.arena, count, sizeof *partners);
    if (!partners || count == 0)
        return partners;
    if (!attribute->type->element)
        partners[0] = other;
    else if (is_paired_by_place(attribute, pairing))
        for (size_t i = 0; i < count; i++)
            partners[i] = stack__value_counterpart(other, value->children->at[i]);
    else if (stack__value_count(other))
        pair_elements(&(search){call, attribute, pairing, .partners = partners}, value, other);
    return partners;
}
