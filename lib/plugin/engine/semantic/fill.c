/* The setter has already built the new value. It is settled against two others: the old one, which
 * it replaces, and the expected one, which stood there when the handler began. */
#include "plugin/engine/semantic/fill.h"

#include "plugin/engine/semantic/local.h"
#include "plugin/engine/semantic/pairing.h"
#include "plugin/engine/shape.h"
#include "plugin/model/marks.h"
#include "plugin/value/form.h"
#include "plugin/value/misuse.h"

#include <string.h>

typedef struct walk {
    stack_tf_call *call;
    stack__arena *arena;
    stack__fill_purpose purpose;
    bool is_json;
} walk;

/* Where a value stands. `old` and `expected` may be NULL. */
typedef struct place {
    const stack__attribute *attribute;
    stack_tf_value *old;
    const stack_tf_value *expected;
    bool is_setting; /* Users can set it, so its form has to match a configuration. */
} place;

/* What stood in a part of `self` before a reply replaced it. */
typedef struct stack__fill_memory {
    struct stack__fill_memory *earlier;
    const stack__attribute *attribute;
    stack_tf_value *at;
    const stack_tf_value *held;
} stack__fill_memory;

static bool is_known(const stack_tf_value *value)
{
    return value && value->state == STACK__VALUE_KNOWN;
}

static bool has_flag(place at, unsigned flags)
{
    return stack__attribute_has_flag(at.attribute, flags);
}

static bool is_read_only(const stack__attribute *attribute)
{
    return stack__attribute_has_flag(attribute, STACK_TF_COMPUTED) &&
           !stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL);
}

/* Whether an API has nothing to say of a planned or stored object. */
static bool shows_nothing(const walk *in, const stack__attribute *attribute,
                          const stack_tf_value *value)
{
    if (!is_known(value))
        return true;
    if (value->type != attribute->object)
        return attribute->object
                   ? value->length == 0
                   : stack__form_echoes(in->arena, value, NULL, STACK__FORM_OF_EMPTIES);
    for (size_t i = 0; i < value->length; i++) {
        const stack__attribute *child = &attribute->children[i];
        bool is_hidden = stack__attribute_has_flag(child, STACK_TF_LOCAL | STACK_TF_WRITE_ONLY) &&
                         !stack__attribute_has_flag(child, STACK_TF_MASKED);
        if (!is_hidden && !shows_nothing(in, child, value->children->at[i]))
            return false;
    }
    return true;
}

/* A computed secret is shown when it is made. A row of stars is never the secret. */
static bool shows_secret(const walk *in, place at, const stack_tf_value *value)
{
    bool is_new = in->purpose == STACK__FILL_A_LOOKUP ||
                  (in->purpose == STACK__FILL_A_CHANGE &&
                   (!at.expected || at.expected->state == STACK__VALUE_UNKNOWN));
    return is_new && (has_flag(at, STACK_TF_COMPUTED) || !at.is_setting) && is_known(value) &&
           !is_known(at.old) && strspn(value->text, "*") < value->length;
}

/* Whether a value that a reply to `create` or `update` lacks can only have stayed as it was. */
static bool must_last(const walk *in, place at)
{
    if (in->purpose != STACK__FILL_A_CHANGE)
        return false;
    if (stack__shape_names_object(in->call->entity, at.attribute))
        return true;
    return has_flag(at, STACK_TF_COMPUTED) && !at.attribute->fallback &&
           (has_flag(at, STACK_TF_KEEP) || (is_read_only(at.attribute) && is_known(at.expected)));
}

/* Whether the new value is ignored, in favour of the old one or else of null. */
static bool is_ignored(const walk *in, place at, const stack_tf_value *value)
{
    bool is_null = value->state == STACK__VALUE_NULL;
    if (in->purpose == STACK__FILL_PLAINLY)
        return is_null && has_flag(at, STACK_TF_LOCAL | STACK_TF_WRITE_ONLY);
    if (has_flag(at, STACK_TF_WRITE_ONLY))
        return true;
    if (has_flag(at, STACK_TF_MASKED))
        return !shows_secret(in, at, value);
    if (has_flag(at, STACK_TF_LOCAL) && stack__form_is_empty(value))
        return is_null || is_known(at.old) || is_known(at.expected) ||
               value->type->kind == STACK_TF_STRING;
    return is_null && is_known(at.old) && must_last(in, at);
}

/* Whether Terraform expects null, or a configuration that leaves the attribute out would. */
static bool wants_null(const walk *in, place at)
{
    if (in->purpose == STACK__FILL_A_CHANGE)
        return at.expected && at.expected->state == STACK__VALUE_NULL;
    if (has_flag(at, STACK_TF_REQUIRED | STACK_TF_COMPUTED | STACK_TF_GROUP) ||
        (has_flag(at, STACK_TF_BLOCK) && at.attribute->type->element))
        return false;
    return at.is_setting && !is_known(at.expected) &&
           (at.expected || in->purpose == STACK__FILL_A_REFRESH);
}

/* For an attribute that the reply lacks. */
static void settle_missing(const walk *in, place at, stack_tf_value *value)
{
    const stack__attribute *attribute = at.attribute;
    bool was_open = !at.expected || at.expected->state == STACK__VALUE_UNKNOWN;
    const stack_tf_value *before = was_open ? at.old : at.expected;
    bool was_empty = is_known(before) && shows_nothing(in, attribute, before);
    if (value->type == attribute->object && (was_empty || has_flag(at, STACK_TF_GROUP))) {
        stack__value_open(in->arena, value, 0);
    } else if (was_empty) {
        stack__value_assign(in->arena, value, before);
    } else if (in->purpose == STACK__FILL_A_REFRESH && at.is_setting &&
               !stack__shape_names_object(in->call->entity, attribute) &&
               (attribute->fallback || (has_flag(at, STACK_TF_REQUIRED) && !is_known(before)))) {
        /* No configuration makes it null, so what the API left out is the empty value. */
        if (attribute->fallback && stack__form_is_empty(attribute->fallback))
            stack__value_assign(in->arena, value, attribute->fallback);
        else
            stack__form_make_empty(in->arena, value);
    }
}

static void settle_form(const walk *in, place at, stack_tf_value *value)
{
    if (value->state == STACK__VALUE_NULL)
        settle_missing(in, at, value);
    else if (wants_null(in, at) && stack__form_is_empty(value))
        stack_tf_set_null(value, NULL);
    else if (!at.attribute->object && is_known(at.expected) &&
             (at.is_setting || in->purpose == STACK__FILL_A_CHANGE))
        stack__form_restore(in->arena, value, at.expected);
}

/* For a value without attributes inside it. */
static void keep_nodes(const walk *in, stack_tf_value *value, stack_tf_value *old)
{
    if (old && in->is_json && value->state == STACK__VALUE_UNKNOWN) {
        stack__value_take_over(value, old);
        return;
    }
    for (size_t i = 0; stack__value_count(old) && i < stack__value_count(value); i++) {
        stack_tf_value *child = value->children->at[i];
        stack_tf_value *node = stack__value_counterpart(old, child);
        if (!node || !node->key != !child->key)
            continue;
        /* Inside "any", a part that does not fit cannot take an old part of another type. */
        if (child->state != STACK__VALUE_UNKNOWN || child->type == node->type)
            keep_nodes(in, child, node);
        stack__value_reuse_node(value, i, node);
    }
}

static void settle(const walk *in, place at, stack_tf_value *value);

static place member_of(place object, size_t index)
{
    const stack__attribute *child = &object.attribute->children[index];
    return (place){child, stack__shape_member(object.old, index),
                   stack__shape_member(object.expected, index),
                   object.is_setting && !is_read_only(child)};
}

static void settle_members(const walk *in, place at, stack_tf_value *object)
{
    for (size_t i = 0; i < stack__value_count(object); i++) {
        place member = member_of(at, i);
        settle(in, member, object->children->at[i]);
        if (member.old)
            stack__value_reuse_node(object, i, member.old);
    }
}

/* The element of `collection` that pairing gave as a constant. */
static stack_tf_value *writable(const stack_tf_value *collection, const stack_tf_value *element)
{
    return element ? stack__value_counterpart(collection, element) : NULL;
}

static void settle_elements(const walk *in, place at, stack_tf_value *value)
{
    stack_tf_call *call = in->call;
    bool is_change = in->purpose == STACK__FILL_A_CHANGE;
    const stack_tf_value **olds =
        stack__nested_pair(call, at.attribute, value, at.old, STACK__PAIR_SURELY);
    const stack_tf_value **expected =
        stack__nested_pair(call, at.attribute, value, at.expected,
                           is_change ? STACK__PAIR_BY_PLACE : STACK__PAIR_CLOSEST);
    stack_tf_value **nodes = stack__arena_array(in->arena, value->length, sizeof *nodes);
    if (!olds || !expected || !nodes)
        return;
    for (size_t i = 0; i < value->length; i++) {
        stack_tf_value *element = value->children->at[i];
        nodes[i] = writable(at.old, olds[i]);
        if (stack__nested_keys_differ(call, at.attribute, element, nodes[i]))
            stack__locals_forget_computed(at.attribute, nodes[i]);
        settle_members(in, (place){at.attribute, nodes[i], expected[i], at.is_setting}, element);
    }
    /* Afterwards, since the old elements may be the expected ones too. */
    for (size_t i = 0; i < value->length; i++)
        if (nodes[i])
            stack__value_reuse_node(value, i, nodes[i]);
}

static void settle(const walk *in, place at, stack_tf_value *value)
{
    bool misfits = in->is_json && value->state == STACK__VALUE_UNKNOWN;
    if (misfits || is_ignored(in, at, value)) {
        if (at.old && (misfits || is_known(at.old)))
            stack__value_take_over(value, at.old);
        else
            stack_tf_set_null(value, NULL);
        return;
    }
    if (in->purpose != STACK__FILL_PLAINLY)
        settle_form(in, at, value);
    if (!at.attribute->object)
        keep_nodes(in, value, at.old);
    else if (!at.attribute->type->element)
        settle_members(in, at, value);
    else if (is_known(value))
        settle_elements(in, at, value);
}

/* A list's objects, and a handler's temporary ones, have a resource's attributes too. */
static const stack__attribute *root_of_type(const stack_tf_call *call, const stack__type *type)
{
    const stack__model *model = call->session->model;
    if (type == call->entity->root.type)
        return &call->entity->root;
    for (size_t i = 0; type->declared && i < model->counts[STACK__RESOURCE]; i++)
        if (type == model->entities[STACK__RESOURCE][i].root.type)
            return &model->entities[STACK__RESOURCE][i].root;
    return NULL;
}

/* The attribute is NULL inside one that nests none. Nothing is expected of an element of a list or
 * set, since the handler may have put it anywhere. */
static place locate(const stack_tf_call *call, const stack_tf_value *value)
{
    if (!value->parent) {
        const stack__attribute *root = root_of_type(call, value->type);
        return (place){root, NULL, root == &call->entity->root ? call->fill.before : NULL, true};
    }
    place outer = locate(call, value->parent);
    if (outer.attribute && value->parent->type == outer.attribute->object) {
        const stack__type *object = outer.attribute->object;
        return member_of(outer, (size_t)(stack__type_member(object, value->key, value->place) -
                                         object->members));
    }
    return (place){outer.attribute && outer.attribute->object ? outer.attribute : NULL, NULL,
                   value->key ? stack__value_counterpart(outer.expected, value) : NULL,
                   outer.is_setting && (value->key || call->entity->kind == STACK__LIST)};
}

static void remember(stack_tf_call *call, place at, stack_tf_value *value)
{
    if (!at.attribute->object || !has_flag(at, STACK__HOLDS_LOCAL) || !is_known(at.old) ||
        stack__value_root(value) != call->self)
        return;
    stack__fill_memory *added = stack__arena_alloc(&call->scope.arena, sizeof *added);
    const stack_tf_value *held = stack__value_clone(&call->scope, at.old);
    if (added && held) {
        *added = (stack__fill_memory){call->fill.memory, at.attribute, value, held};
        call->fill.memory = added;
    }
}

void stack__fill_recall(stack_tf_call *call)
{
    for (const stack__fill_memory *next = call->fill.memory; next; next = next->earlier)
        stack__locals_copy_under(call, next->attribute, next->at, next->held,
                                 STACK__LOCALS_THAT_ARE_NULL);
}

/* Whether an object is left as it was, because the reply is not one. In `read`, null is an answer.
 */
static bool refuse_reply(const walk *in, stack_tf_value *object, stack__refill how)
{
    bool is_null = object->state == STACK__VALUE_NULL;
    if (how == STACK__REFILL_WITHOUT_TEXT && !stack_tf_failed(in->call))
        stack__value_misuse(object, "was given NULL for its JSON; if it is gone, `read` must call "
                                    "stack_tf_set_null");
    else if (is_null && in->purpose == STACK__FILL_A_CHANGE && !stack_tf_failed(in->call))
        stack__value_misuse(object, "was set to null in `create` or `update`");
    return how == STACK__REFILL_WITHOUT_TEXT || (is_null && in->purpose == STACK__FILL_A_CHANGE);
}

/* The scope is a call's first member. */
static void on_refill(stack__scope *scope, stack_tf_value *value, stack_tf_value *old,
                      stack__refill how)
{
    stack_tf_call *call = (stack_tf_call *)scope;
    bool is_json = how != STACK__REFILL_WITH_COPY;
    const walk in = {call, &scope->arena, is_json ? call->fill.purpose : STACK__FILL_PLAINLY,
                     is_json};
    bool is_reply = in.purpose != STACK__FILL_PLAINLY;
    place at = locate(call, value);
    at.old = old;
    if (!at.attribute) {
        if (is_reply && at.is_setting)
            stack__form_restore(in.arena, value, at.expected);
        keep_nodes(&in, value, old);
        return;
    }
    /* The misfit itself is the one error. After another, the JSON may be that of a refusal. */
    call->fill.misfit |= how == STACK__REFILL_WITH_MISFIT && call->errors == 1;
    const stack_tf_value *before = at.expected;
    if (!before && (is_known(old) || at.is_setting))
        at.expected = in.purpose == STACK__FILL_A_CHANGE && !is_known(old) ? NULL : old;
    if (in.purpose == STACK__FILL_A_CHANGE)
        remember(call, at, value);

    bool is_member = value->parent && value->parent->type->kind == STACK_TF_OBJECT;
    if (is_member)
        settle(&in, at, value);
    else if ((is_json && value->state == STACK__VALUE_UNKNOWN) ||
             (is_reply && !value->parent && refuse_reply(&in, value, how)))
        stack__value_take_over(value, old);
    else
        settle_members(&in, at, value);
    /* An earlier reply may have lacked the object that holds them. */
    if (is_reply && before && at.attribute->object)
        stack__locals_copy_under(call, at.attribute, value, before, STACK__LOCALS_THAT_ARE_NULL);
}

void stack__fill_watch(stack_tf_call *call, stack__fill_purpose purpose,
                       const stack_tf_value *before)
{
    call->fill = (stack__filling){.purpose = purpose, .before = before};
    call->scope.refilled = on_refill;
}
