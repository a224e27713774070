/* What a handler can ask about the change that it makes. */
#include "plugin/engine/semantic/equal.h"
#include "plugin/value/misuse.h"

typedef stack__semantic_subject subject;

static subject member_subject(const subject *parent, size_t index)
{
    return (subject){parent->call, &parent->attribute->children[index], false};
}

static subject element_subject(const subject *collection)
{
    return (subject){collection->call, collection->attribute, true};
}

static bool is_nested_object(const subject *of, const stack_tf_value *value)
{
    return of->attribute->object && value->type->kind == STACK_TF_OBJECT;
}

static subject child_subject(const subject *of, const stack_tf_value *value, size_t index)
{
    return is_nested_object(of, value) ? member_subject(of, index) : element_subject(of);
}

/* ---- Semantic equality, through nested attributes ---- */

static uint64_t hash_meaning(const void *context, const stack_tf_value *value)
{
    const subject *of = context;
    if (!of->attribute->object)
        return stack__semantic_hash(of, value);
    uint64_t hash = value->state;
    for (size_t i = 0; i < stack__value_count(value); i++) {
        const subject inner = child_subject(of, value, i);
        hash += stack__hash_mix(value->type->kind == STACK_TF_SET ? 0 : i,
                                hash_meaning(&inner, value->children->at[i]));
    }
    return hash;
}

static bool mean_the_same(const subject *of, const stack_tf_value *a, const stack_tf_value *b);

/* A set's elements, by their bytes and by their meaning. The first spares the second most of its
 * work, which matters where a `same` callback leaves the hash nothing to go by. */
typedef struct elements {
    subject of;
    stack__index exact, alike;
} elements;

static elements index_elements(const subject *of, const stack_tf_value *set)
{
    stack__arena *arena = &of->call->scope.arena;
    const subject each = element_subject(of);
    return (elements){each, stack__index_build(arena, set, stack__hash_bytes, NULL),
                      stack__index_build(arena, set, hash_meaning, &each)};
}

static bool is_among(const elements *all, const stack_tf_value *element)
{
    if (stack__index_holds(&all->of.call->scope.arena, all->exact, element))
        return true;
    uint64_t hash = hash_meaning(&all->of, element);
    for (const stack__index_entry *entry = stack__index_seek(all->alike, hash);
         entry != all->alike.end && entry->hash == hash; entry++)
        if (mean_the_same(&all->of, element, entry->value))
            return true;
    return false;
}

static bool is_subset(const subject *of, const stack_tf_value *a, const stack_tf_value *b)
{
    const elements all = index_elements(of, b);
    for (size_t i = 0; i < a->length; i++)
        if (!is_among(&all, a->children->at[i]))
            return false;
    return true;
}

/* NULL counts as null. */
static bool mean_the_same(const subject *of, const stack_tf_value *a, const stack_tf_value *b)
{
    if (!of->attribute->object)
        return stack__semantic_equal(of, a, b);
    if (!a || !b || a->state != STACK__VALUE_KNOWN || b->state != STACK__VALUE_KNOWN)
        return stack__value_equal(&of->call->scope.arena, a, b);
    /* Unknown elements hash alike, so looking for each of them would take quadratic time. */
    if (a->type->kind == STACK_TF_SET)
        return !stack__value_first_unknown(a) && is_subset(of, a, b) && is_subset(of, b, a);
    bool same = a->length == b->length;
    for (size_t i = 0; same && i < a->length; i++) {
        const subject inner = child_subject(of, a, i);
        const stack_tf_value *other = stack__value_counterpart(b, a->children->at[i]);
        same = other && mean_the_same(&inner, a->children->at[i], other);
    }
    return same;
}

/* ---- Finding a part of `self` in the prior state ---- */

typedef struct place {
    subject of;
    const stack_tf_value *now, *before; /* `before` is NULL if the prior state has no such place. */
} place;

static bool has_keys(const stack__attribute *attribute)
{
    for (size_t i = 0; i < attribute->count; i++)
        if (stack__attribute_has_flag(&attribute->children[i], STACK_TF_KEY))
            return true;
    return false;
}

static bool have_one_key(const subject *of, const stack_tf_value *a, const stack_tf_value *b)
{
    bool same = stack__value_count(a) && stack__value_count(b);
    for (size_t i = 0; same && i < a->length; i++) {
        const subject member = member_subject(of, i);
        same = !stack__attribute_has_flag(member.attribute, STACK_TF_KEY) ||
               mean_the_same(&member, a->children->at[i], b->children->at[i]);
    }
    return same;
}

/* It looks outwards from the element's own position, since most elements move little. */
static const stack_tf_value *find_by_key(const place *outer, const stack_tf_value *element)
{
    size_t count = stack__value_count(outer->before);
    for (size_t step = 0; outer->before && step < count; step++) {
        size_t offset = step % 2 ? count - (step + 1) / 2 : step / 2;
        const stack_tf_value *other =
            outer->before->children->at[(element->place + offset) % count];
        if (have_one_key(&outer->of, element, other))
            return other;
    }
    return NULL;
}

static bool descend(place *at, const stack_tf_value *value)
{
    const stack_tf_value *parent = value->parent;
    if (!parent)
        return true;
    if (!descend(at, parent))
        return false;
    stack_tf_kind kind = parent->type->kind;
    if (stack__kind_is_sequence(kind) && has_keys(at->of.attribute)) {
        at->before = find_by_key(at, value);
    } else if (kind == STACK_TF_SET) {
        stack__value_misuse(parent, "is a set whose elements have no KEY, so a part of one has no "
                                    "earlier value; use stack_tf_added and stack_tf_removed");
        return false;
    } else if (at->before &&
               stack__kind_is_keyed(at->before->type->kind) == stack__kind_is_keyed(kind)) {
        at->before = stack__value_counterpart(at->before, value);
    } else {
        at->before = NULL;
    }
    if (is_nested_object(&at->of, parent)) {
        const stack__type *object = at->of.attribute->object;
        const stack__type_field *member = stack__type_member(object, value->key, value->place);
        at->of = member_subject(&at->of, (size_t)(member - object->members));
    } else {
        at->of = element_subject(&at->of);
    }
    return true;
}

/* As stack_tf_get, but a key that a map lacks is a null, since the prior state may have it. */
static const stack_tf_value *get_or_null(stack_tf_call *call, const stack_tf_value *value,
                                         const char *name)
{
    const stack_tf_value *found = stack_tf_get(value, name);
    if (found || !stack__kind_is_keyed(value->type->kind) ||
        (value->type->declared && !value->type->element))
        return found;
    const stack__type *type =
        value->type->element ? value->type->element : stack__type_simple(STACK__TYPE_ANY);
    stack_tf_value *absent =
        stack__value_phantom(&call->scope.arena, value, type, name, strlen(name));
    if (absent)
        stack__value_reset(absent, STACK__VALUE_NULL);
    return absent;
}

/* Only a resource's plan and apply have both a prior state and a configuration. */
static bool makes_a_change(const stack_tf_call *call)
{
    return call->prior && !stack_tf_is_null(call->config, NULL);
}

/* False after a mistake, which a NULL value already was. */
static bool find_place(place *at, stack_tf_call *call, const char *function,
                       const stack_tf_value *value, const char *name)
{
    if (!value)
        return false;
    const char *mistake = !makes_a_change(call) ? "outside `plan`, `create` and `update`"
                          : stack__value_root(value) != call->self
                              ? "with a value that is not a part of `self`"
                              : NULL;
    if (mistake) {
        stack__diagnose_bug(call, "%s calls %s %s.", call->entity->name, function, mistake);
        return false;
    }
    *at = (place){{call, &call->entity->root, false}, get_or_null(call, value, name), call->prior};
    return at->now && descend(at, at->now);
}

/* ---- The questions ---- */

bool stack_tf_changed(stack_tf_call *call, const stack_tf_value *value, const char *name)
{
    place at;
    return find_place(&at, call, "stack_tf_changed", value, name) &&
           !mean_the_same(&at.of, at.now, at.before);
}

static bool find_set(place *at, stack_tf_call *call, const char *function,
                     const stack_tf_value *value, const char *name)
{
    if (!find_place(at, call, function, value, name))
        return false;
    stack_tf_kind kind = at->now->type->kind;
    const stack_tf_value *unknown = stack__value_first_unknown(at->now);
    if (kind != STACK_TF_SET && kind != STACK__TYPE_ANY) {
        stack__misuse_wrong_type(at->now, "set");
        return false;
    }
    if (unknown) {
        stack__value_misuse(unknown,
                            "is unknown, but %s needs a wholly known set; ask stack_tf_is_known "
                            "first",
                            function);
        return false;
    }
    /* An "any" may have held something else. */
    if (at->before && !stack__kind_is_sequence(at->before->type->kind))
        at->before = NULL;
    return true;
}

/* The elements of `set` that `other` lacks. Either may be null or NULL. */
static const stack_tf_value *subtract(const subject *of, const stack_tf_value *set,
                                      const stack_tf_value *other)
{
    stack__scope *scope = &of->call->scope;
    const stack__type *type = stack__type_collection(
        &scope->arena, STACK_TF_SET,
        set && set->type->element ? set->type->element : stack__type_simple(STACK__TYPE_ANY));
    stack_tf_value *rest = type ? stack__value_new(scope, type) : NULL;
    if (!rest || !stack__value_open(&scope->arena, rest, 0))
        return NULL;
    /* A `same` callback judges only the whole set. */
    if (!set || mean_the_same(of, set, other))
        return scope->arena.failed ? NULL : rest;
    const elements others = index_elements(of, other);
    for (size_t i = 0; i < stack__value_count(set) && !scope->arena.failed; i++) {
        if (is_among(&others, set->children->at[i]))
            continue;
        stack_tf_value *copy = stack__value_push(&scope->arena, rest, NULL, 0);
        if (!copy || !stack__value_assign(&scope->arena, copy, set->children->at[i])) {
            stack__misuse_misfit(rest);
            return NULL;
        }
    }
    return scope->arena.failed ? NULL : rest;
}

const stack_tf_value *stack_tf_added(stack_tf_call *call, const stack_tf_value *value,
                                     const char *name)
{
    place at;
    return find_set(&at, call, "stack_tf_added", value, name) ? subtract(&at.of, at.now, at.before)
                                                              : NULL;
}

const stack_tf_value *stack_tf_removed(stack_tf_call *call, const stack_tf_value *value,
                                       const char *name)
{
    place at;
    return find_set(&at, call, "stack_tf_removed", value, name)
               ? subtract(&at.of, at.before, at.now)
               : NULL;
}
