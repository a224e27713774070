/* The secrets are gathered anew for each text. So a call that says nothing pays nothing, and what a
 * handler has just put in `self` counts. */
#include "plugin/engine/secrets.h"

#include "plugin/engine/list.h"
#include "util/base/redactor.h"

#define SECRET_FLAGS (STACK_TF_SENSITIVE | STACK_TF_WRITE_ONLY)

static const char placeholder[] = "(sensitive value)";
static const char too_costly[] = "(withheld: the text repeats itself too much to be searched for "
                                 "sensitive values)";

typedef struct search {
    stack__redactor redactor;
    stack__text text;
} search;

/* ---- Gathering ---- */

static void add_text(search *in, const char *secret, size_t length)
{
    secret = stack__text_trim(secret, &length);
    if (length < STACK__SHORTEST_COPY || length > in->text.length)
        return;
    /* Only now, since most calls have no secret and need no filter. */
    if (!in->redactor.expected && !stack__redactor_failed(&in->redactor))
        stack__redactor_expect(&in->redactor, in->text);
    stack__redactor_add(&in->redactor, (stack__text){secret, length}, NULL);
}

/* A map's keys stay, so that a message can say which entry it is about. */
static void add_whole(search *in, const stack_tf_value *value)
{
    stack_tf_kind kind = value->type->kind;
    if (value->state == STACK__VALUE_KNOWN &&
        (kind == STACK_TF_STRING || kind == STACK_TF_NUMBER)) {
        add_text(in, value->text, value->length);
        /* "%s" prints only this much. */
        const char *nul = memchr(value->text, '\0', value->length);
        if (nul)
            add_text(in, value->text, (size_t)(nul - value->text));
    }
    for (size_t i = 0; i < stack__value_count(value); i++)
        add_whole(in, value->children->at[i]);
}

static bool holds_a_secret(const stack__attribute *attribute)
{
    bool found = stack__attribute_has_flag(attribute, SECRET_FLAGS);
    for (size_t i = 0; !found && i < attribute->count; i++)
        found = holds_a_secret(&attribute->children[i]);
    return found;
}

/* By name, because stored state of an older version does not have the schema's types. */
static const stack_tf_value *member_of(const stack__attribute *parent, const stack_tf_value *object,
                                       size_t index)
{
    const stack__type_field *member = &parent->object->members[index];
    return stack__value_find(object, member->name, member->length);
}

static bool is_known_string(const stack_tf_value *value)
{
    return value && value->state == STACK__VALUE_KNOWN && value->type->kind == STACK_TF_STRING;
}

/* A result is marked sensitive if it may hold a secret. Where it only repeats an argument that is
 * not marked, as an id may repeat a name, hiding it would take that name out of every message. */
static bool repeats_a_plain_argument(const stack__attribute *parent, const stack_tf_value *object,
                                     size_t index)
{
    const stack_tf_value *result = member_of(parent, object, index);
    if (!is_known_string(result) ||
        stack__attribute_has_flag(&parent->children[index], STACK_TF_REQUIRED | STACK_TF_OPTIONAL))
        return false;
    for (size_t i = 0; i < parent->count; i++) {
        const stack__attribute *sibling = &parent->children[i];
        if (!stack__attribute_has_flag(sibling, STACK_TF_REQUIRED) ||
            stack__attribute_has_flag(sibling, SECRET_FLAGS))
            continue;
        const stack_tf_value *argument = member_of(parent, object, i);
        if (is_known_string(argument) && argument->length == result->length &&
            memcmp(argument->text, result->text, result->length) == 0)
            return true;
    }
    return false;
}

static void gather(search *in, const stack__attribute *attribute, const stack_tf_value *value);

/* `value` is one of the objects that `parent` nests, or holds them; `type` is its declared one. */
static void gather_nested(search *in, const stack__attribute *parent, const stack__type *type,
                          const stack_tf_value *value)
{
    if (type->kind == STACK_TF_MAP || stack__kind_is_sequence(value->type->kind)) {
        for (size_t i = 0; i < stack__value_count(value); i++)
            gather_nested(in, parent, type->element ? type->element : type, value->children->at[i]);
        return;
    }
    for (size_t i = 0; i < parent->count; i++)
        if (holds_a_secret(&parent->children[i]) && !repeats_a_plain_argument(parent, value, i))
            gather(in, &parent->children[i], member_of(parent, value, i));
}

static void gather(search *in, const stack__attribute *attribute, const stack_tf_value *value)
{
    if (!value)
        return;
    if (stack__attribute_has_flag(attribute, SECRET_FLAGS))
        add_whole(in, value);
    else if (attribute->object)
        gather_nested(in, attribute, attribute->type, value);
}

static void gather_defaults(search *in, const stack__attribute *attribute, bool inside_secret)
{
    inside_secret |= stack__attribute_has_flag(attribute, SECRET_FLAGS);
    if (inside_secret && attribute->fallback)
        add_whole(in, attribute->fallback);
    else
        gather(in, attribute, attribute->fallback);
    for (size_t i = 0; i < attribute->count; i++)
        gather_defaults(in, &attribute->children[i], inside_secret);
}

static void gather_call(search *in, const stack_tf_call *call)
{
    const stack__model *model = call->session->model;
    const stack__attribute *root = &call->entity->root;
    /* `self` starts from these, so they have what a handler has overwritten in it. */
    gather(in, root, call->fill.before);
    gather(in, root, call->config);
    gather(in, root, call->prior);
    gather_defaults(in, root, false);
    /* A function's `self` is its result, which is not in the shape of its parameters. */
    if (call->self && call->self->type == root->type)
        gather(in, root, call->self);
    if (call->listing)
        gather(in, &call->entity->listed->root, call->listing->latest);
    gather(in, &model->meta.root, call->meta);
    if (call->configuration)
        gather(in, &model->provider.root, call->configuration->config);
}

/* ---- Hiding ---- */

/* The result may lie in the redactor. Its `data` is NULL if memory ran out. */
static stack__text hide(search *in, const stack_tf_call *call)
{
    in->redactor.placeholder = placeholder;
    gather_call(in, call);
    stack__redactor_sort(&in->redactor);
    stack__text safe = stack__redactor_apply(&in->redactor, in->text, STACK__USE_TEXT);
    if (in->redactor.is_over_limit)
        return stack__text_from(too_costly);
    return stack__redactor_failed(&in->redactor) ? (stack__text){0} : safe;
}

const char *stack__secrets_hide(stack_tf_call *call, const char *text, size_t length)
{
    if (length == 0)
        return "";
    search in = {.text = {text, length}};
    stack__text safe = hide(&in, call);
    const char *copy =
        safe.data ? stack__arena_copy(&call->scope.arena, safe.data, safe.length) : NULL;
    stack__redactor_free(&in.redactor);
    call->scope.arena.failed |= !copy;
    return copy ? copy : "";
}

bool stack__secrets_hide_in_buffer(const stack_tf_call *call, stack__buffer *text)
{
    search in = {.text = {stack__buffer_text(text), text->length}};
    stack__text safe = call && !text->failed ? hide(&in, call) : in.text;
    if (safe.data != in.text.data) {
        stack__buffer_truncate(text, 0);
        text->failed |= !safe.data || !stack__buffer_append(text, safe.data, safe.length);
    }
    stack__redactor_free(&in.redactor);
    if (text->failed)
        stack__buffer_truncate(text, 0);
    return !text->failed;
}
