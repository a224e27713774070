/* Plans a resource from its configuration and prior state.
 *
 * The plan starts as the configuration with its defaults. A computed attribute that is null there
 * is left to the provider. A value counts as unchanged if it equals the prior one everywhere else.
 * An unchanged resource plans exactly its prior state. In any other, the attributes that are left
 * to the provider become unknown, except those that are declared to be kept. */
#include "plugin/engine/dynamic.h"
#include "plugin/engine/engine.h"
#include "plugin/engine/resource/identity.h"
#include "plugin/engine/resource/private.h"
#include "plugin/engine/run.h"
#include "plugin/engine/semantic/imported.h"
#include "plugin/engine/semantic/keep_prior.h"
#include "plugin/engine/semantic/local.h"
#include "plugin/engine/semantic/pairing.h"
#include "plugin/engine/shape.h"
#include "plugin/model/marks.h"
#include "plugin/model/timeouts.h"
#include "plugin/value/compare.h"
#include "plugin/value/number.h"

enum {
    MAX_FOLLOWS_CHAIN = 8
};

static bool is_left_to_provider(const stack__attribute *attribute, const stack_tf_value *value)
{
    return stack__attribute_has_flag(attribute, STACK_TF_COMPUTED) &&
           value->state == STACK__VALUE_NULL;
}

static bool is_unchanged(stack__arena *arena, const stack__attribute *attribute,
                         const stack_tf_value *value, const stack_tf_value *prior);

static bool is_object_unchanged(stack__arena *arena, const stack__attribute *attribute,
                                const stack_tf_value *object, const stack_tf_value *prior)
{
    if (!prior || object->state != STACK__VALUE_KNOWN || prior->state != STACK__VALUE_KNOWN)
        return stack__value_equal(arena, object, prior);
    for (size_t i = 0; i < attribute->count; i++)
        if (!is_unchanged(arena, &attribute->children[i], object->children->at[i],
                          prior->children->at[i]))
            return false;
    return true;
}

/* Covers only members that are never left to the provider, so that unchanged objects hash alike. */
static uint64_t hash_configured(const void *context, const stack_tf_value *object)
{
    const stack__attribute *attribute = context;
    uint64_t hash = 0;
    for (size_t i = 0; i < stack__value_count(object); i++) {
        const stack__attribute *child = &attribute->children[i];
        stack_tf_value *member = object->children->at[i];
        if (stack__attribute_has_flag(child, STACK_TF_COMPUTED) && !child->fallback)
            continue;
        uint64_t part = child->object ? 0 : stack__value_hash(member);
        for (size_t j = 0; j < stack__nested_count(child, member); j++)
            part += hash_configured(child, stack__nested_at(child, member, j));
        hash = stack__hash_mix(hash, part);
    }
    return hash;
}

static size_t count_left_to_provider(const stack__attribute *attribute,
                                     const stack_tf_value *object)
{
    size_t count = 0;
    for (size_t i = 0; i < stack__value_count(object); i++)
        count += is_left_to_provider(&attribute->children[i], object->children->at[i]);
    return count;
}

static const stack_tf_value *take_match(stack__arena *arena, const stack__attribute *attribute,
                                        stack__index priors, const stack_tf_value *element)
{
    uint64_t hash = hash_configured(attribute, element);
    for (stack__index_entry *entry = stack__index_seek(priors, hash);
         entry != priors.end && entry->hash == hash; entry++)
        if (!entry->taken && is_object_unchanged(arena, attribute, element, entry->value)) {
            entry->taken = true;
            return entry->value;
        }
    return NULL;
}

/* For each element of a set, the prior element from which it is unchanged, or NULL. */
static const stack_tf_value **match_set(stack__arena *arena, const stack__attribute *attribute,
                                        const stack_tf_value *set, const stack_tf_value *prior)
{
    const stack_tf_value **matches = stack__arena_array(arena, set->length, sizeof *matches);
    stack__index priors = stack__index_build(arena, prior, hash_configured, attribute);
    /* Elements that leave little to the provider choose first: others would fit their match too. */
    for (size_t left = 0, placed = 0; matches && placed < set->length; left++)
        for (size_t i = 0; i < set->length; i++)
            if (count_left_to_provider(attribute, set->children->at[i]) == left) {
                matches[i] = take_match(arena, attribute, priors, set->children->at[i]);
                placed++;
            }
    return matches;
}

static bool is_set_unchanged(stack__arena *arena, const stack__attribute *attribute,
                             const stack_tf_value *set, const stack_tf_value *prior)
{
    const stack_tf_value **matches = match_set(arena, attribute, set, prior);
    for (size_t i = 0; i < set->length; i++)
        if (!matches || !matches[i])
            return false;
    return true;
}

static bool is_unchanged(stack__arena *arena, const stack__attribute *attribute,
                         const stack_tf_value *value, const stack_tf_value *prior)
{
    if (is_left_to_provider(attribute, value))
        return true;
    if (!attribute->object || !prior || value->state != STACK__VALUE_KNOWN ||
        prior->state != STACK__VALUE_KNOWN)
        return stack__value_equal(arena, value, prior);
    if (!attribute->type->element)
        return is_object_unchanged(arena, attribute, value, prior);
    if (value->length != prior->length)
        return false;

    if (attribute->type->kind == STACK_TF_SET)
        return is_set_unchanged(arena, attribute, value, prior);
    for (size_t i = 0; i < value->length; i++) {
        const stack_tf_value *element = value->children->at[i];
        const stack_tf_value *other = stack__value_counterpart(prior, element);
        if (!other || !is_object_unchanged(arena, attribute, element, other))
            return false;
    }
    return true;
}

/* Whether a member that is left to the provider keeps its prior value. Cycles among `follows` end
 * with `depth_left`. */
static bool is_kept(stack__arena *arena, const stack__attribute *parent, size_t index,
                    const stack_tf_value *object, const stack_tf_value *prior, size_t depth_left)
{
    const stack__attribute *attribute = &parent->children[index];
    const char *follows = attribute->declared.follows;
    if (!follows)
        return stack__attribute_has_flag(attribute, STACK_TF_KEEP | STACK_TF_REPLACE);
    size_t length;
    for (const char *name; depth_left && (name = stack__words_next(&follows, &length)) != NULL;) {
        size_t other =
            (size_t)(stack__type_member(parent->object, name, length) - parent->object->members);
        const stack__attribute *leader = &parent->children[other];
        const stack_tf_value *value = object->children->at[other];
        if (is_left_to_provider(leader, value)) {
            if (!is_kept(arena, parent, other, object, prior, depth_left - 1))
                return false;
        } else if (!is_unchanged(arena, leader, value, stack__shape_member(prior, other))) {
            return false;
        }
    }
    return true;
}

static void fill(stack_tf_call *call, const stack__attribute *attribute, stack_tf_value *value,
                 const stack_tf_value *prior);

static void fill_object(stack_tf_call *call, const stack__attribute *parent, stack_tf_value *object,
                        const stack_tf_value *prior)
{
    stack__arena *arena = &call->scope.arena;
    size_t count = stack__value_count(object);
    bool *kept = stack__arena_array(arena, count, sizeof *kept);
    if (!kept)
        return;
    /* Decided for all members first, because filling one in changes what `follows` sees. */
    for (size_t i = 0; i < count && stack__value_count(prior); i++) {
        const stack__attribute *attribute = &parent->children[i];
        const stack_tf_value *member = object->children->at[i];
        if (is_left_to_provider(attribute, member))
            kept[i] = is_kept(arena, parent, i, object, prior, MAX_FOLLOWS_CHAIN);
        else if (stack__attribute_has_flag(attribute, STACK_TF_REPLACE) && attribute->object)
            kept[i] = is_unchanged(arena, attribute, member, stack__shape_member(prior, i));
    }
    for (size_t i = 0; i < count; i++) {
        stack_tf_value *member = object->children->at[i];
        if (kept[i])
            stack__value_assign(arena, member, stack__shape_member(prior, i));
        else if (is_left_to_provider(&parent->children[i], member))
            stack_tf_set_unknown(member, NULL);
        else
            fill(call, &parent->children[i], member, stack__shape_member(prior, i));
    }
}

static void fill(stack_tf_call *call, const stack__attribute *attribute, stack_tf_value *value,
                 const stack_tf_value *prior)
{
    size_t count = stack__nested_count(attribute, value);
    const stack_tf_value **partners =
        count ? stack__nested_pair(call, attribute, value, prior, STACK__PAIR_SURELY_IN_PLAN)
              : NULL;
    for (size_t i = 0; partners && i < count; i++)
        fill_object(call, attribute, stack__nested_at(attribute, value, i), partners[i]);
}

/* Terraform would notice only after the apply, and lose the new object. */
static void refuse_infinity(stack_tf_call *call, const stack_tf_value *value)
{
    if (stack_tf_kind_of(value, NULL) == STACK_TF_NUMBER && !stack__number_is_finite(value->text))
        stack__diagnose_invalid(&call->scope, value,
                                "is infinite, which Terraform cannot store; look for a division by "
                                "zero or an overflow");
    for (size_t i = 0; i < stack__value_count(value); i++)
        refuse_infinity(call, value->children->at[i]);
}

static bool stores_locals_without_update(const stack_tf_call *call)
{
    return stack__attribute_has_flag(&call->entity->root, STACK__HOLDS_LOCAL) &&
           !call->entity->resource.update;
}

/* Without `update` no handler runs for a change to a local value, or to the form of an imported
 * empty one. So that must not count as a change here, or computed values would stay unknown. */
static void propose(stack_tf_call *call, bool imported)
{
    stack__arena *arena = &call->scope.arena;
    const stack__attribute *root = &call->entity->root;
    stack__local_choice stored_only = imported ? STACK__ALL_LOCALS : STACK__LOCALS_WITHOUT_REPLACE;
    const stack_tf_value *configured = NULL;
    if (stores_locals_without_update(call) || (imported && !call->entity->resource.update))
        configured = stack__value_clone(&call->scope, call->self);
    if (configured)
        stack__locals_copy(call, call->self, call->prior, stored_only);
    if (configured && imported)
        stack__imported_copy_empties(call, call->self, call->prior);

    if (is_unchanged(arena, root, call->self, call->prior))
        stack__value_assign(arena, call->self, call->prior);
    else
        fill(call, root, call->self, call->prior);
    if (configured && imported)
        stack__imported_copy_empties(call, call->self, configured);
    if (configured)
        stack__locals_copy(call, call->self, configured, STACK__LOCALS_BUT_OPEN_ONES);
    stack__dynamic_conform_config(call);
}

static void run_hook(stack_tf_call *call, stack_tf_handler *hook)
{
    if (!stack__identity_require(call, STACK__IDENTITY_TO_READ))
        return;
    stack__run_handler(call, "plan", hook);
    if (call->self->state != STACK__VALUE_KNOWN)
        stack__diagnose_misuse(&call->scope, call->self, "was set to null or unknown in `plan`");
    stack__shape_normalize(call);
    stack__plan_keep_prior(call);
}

/* Finds the replacements as if the chosen local values had not changed. All of them are chosen
 * after an import, when the form of an empty value does not count either. */
static void find_replacements_but(stack_tf_call *call, stack__local_choice choice)
{
    stack_tf_value *planned = call->self;
    call->self = stack__value_clone(&call->scope, planned);
    stack__locals_copy(call, call->self, call->prior, choice);
    if (choice == STACK__ALL_LOCALS)
        stack__imported_copy_empties(call, call->self, call->prior);
    stack__plan_find_replacements(call);
    call->self = planned;
}

static void find_replacements(stack_tf_call *call, bool imported)
{
    /* A hook may ask for one without looking, and Terraform would blame it on the timeouts. */
    if (stack__timeouts_of(call->entity) &&
        stack__value_equal(&call->scope.arena, call->self, call->prior))
        call->replacements = NULL;
    if (imported) {
        find_replacements_but(call, STACK__ALL_LOCALS);
        if (call->replacements)
            return;
    }
    if (stores_locals_without_update(call))
        find_replacements_but(call, STACK__LOCALS_WITHOUT_REPLACE);
    else
        stack__plan_find_replacements(call);
    for (; imported && call->replacements; call->replacements = call->replacements->next)
        stack_tf_warning(call, call->replacements->at, "Setting taken on trust",
                         "The import could not read all of `%s`, so the configured value is "
                         "stored without replacing the object. If the object was made with "
                         "another value, apply with -replace.",
                         stack__value_path(&call->scope.arena, call->replacements->at));
}

void stack__resource_plan(stack_tf_call *call)
{
    bool creating = call->prior->state == STACK__VALUE_NULL;
    if (call->config->state == STACK__VALUE_NULL) /* A destroy, which plans null. */
        return;
    if (!stack__shape_start_from_config(call))
        return;

    size_t old_length;
    const char *old_private = stack_tf_private(call, &old_length);
    if (creating) {
        /* In a replacement, Terraform hands on what belonged to the old object. */
        stack_tf_set_private(call, NULL, 0);
        call->identity = NULL;
    }
    bool imported = stack__private_take_import_mark(call);

    stack__shape_normalize(call);
    stack__imported_keep_types(call);
    stack__plan_keep_prior(call);
    /* The whole plan is made as if the timeouts had not changed. */
    stack__timeouts_copy(call, call->self, call->prior);
    propose(call, imported);

    stack_tf_handler *hook = call->entity->resource.plan;
    bool deferred = stack__provider_defer(call);
    if (hook && !deferred && !stack_tf_failed(call))
        run_hook(call, hook);
    if (!stack_tf_failed(call))
        stack__dynamic_conform_result(call);
    if (call->scope.holds_infinity)
        refuse_infinity(call, call->self);

    if (creating) {
        call->replacements = NULL;
        stack__private_join(call, old_private, old_length);
    } else {
        find_replacements(call, imported);
    }
    stack__timeouts_copy(call, call->self, call->config);
    if (imported)
        stack__private_mark_import(call);
}
