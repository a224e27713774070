/* Turns declared attributes into the model's, with their types and defaults. */
#include "plugin/model/declarations.h"
#include "plugin/value/codec.h"
#include "plugin/value/nfc.h"

#include <string.h>

enum {
    MAX_NESTING = 16
};

static stack_tf_attribute declared_at(const stack__model *model, const stack_tf_attribute *array,
                                      size_t index)
{
    const stack__layout *layout = stack__layout_of(model->revision);
    stack_tf_attribute copy = {0};
    if (array)
        memcpy(&copy, (const char *)array + index * layout->attribute_stride, layout->attribute);
    return copy;
}

static const char *child_path(stack__site site, const char *name)
{
    const char *path = stack__arena_format(&site.model->scope.arena, "%s.%s", site.path, name);
    return path ? path : site.path;
}

/* STACK__ANY for a type that cannot hold nested attributes. */
static stack_tf_kind nesting_of(const char *type)
{
    static const char *const spellings[] = {"list(object)", "set(object)", "map(object)", "object"};
    for (stack_tf_kind kind = STACK_TF_LIST; type && kind <= STACK_TF_OBJECT; kind++)
        if (strcmp(type, spellings[kind - STACK_TF_LIST]) == 0)
            return kind;
    return STACK__ANY;
}

static stack__site site_inside(stack__site site, const stack__attribute *parent,
                               stack_tf_kind nesting)
{
    bool is_block = site.depth == 0 || stack__has(parent, STACK_TF_BLOCK);
    if (site.depth > 0)
        site.inherited = parent->declared.flags & STACK_TF_WRITE_ONLY;
    if (stack__has(parent, STACK_TF_GROUP))
        site.inherited |= STACK__IN_GROUP;
    site.in_attribute |= !is_block;
    site.in_set |= nesting == STACK_TF_SET;
    site.in_computed |= stack__has(parent, STACK_TF_COMPUTED) || parent->declared.default_json;
    site.needs_fixed_type |= site.in_set || (is_block && nesting != STACK_TF_OBJECT);
    site.depth++;
    return site;
}

static void check_follows(stack__site site, const stack__type *siblings,
                          const stack__member *member, const char *follows)
{
    size_t length;
    for (const char *name; (name = stack__next_word(&follows, &length)) != NULL;) {
        const stack__member *leader = stack__type_member(siblings, name, length);
        if (!leader || leader == member)
            stack__mistake(site.model, site.path,
                           "`follows` names \"%.*s\", which is not a sibling", (int)length, name);
    }
}

/* The object type with its members named and sorted, but not yet typed. */
static stack__type *name_members(stack__site site, const stack_tf_attribute *array)
{
    size_t count = 0;
    while (declared_at(site.model, array, count).name)
        count++;
    if (declared_at(site.model, array, count).type)
        stack__mistake(site.model, site.path, "the attribute at position %zu has no name", count);
    stack__type *object =
        stack__type_with_members(&site.model->scope.arena, STACK_TF_OBJECT, count);
    if (!object)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        object->members[i].name = declared_at(site.model, array, i).name;
        object->members[i].length = strlen(object->members[i].name);
    }
    object->declared = true;
    if (stack__type_sort_members(object))
        return object;
    for (size_t i = 0; i < count; i++) {
        const char *name = declared_at(site.model, array, i).name;
        if (stack__type_member(object, name, strlen(name))->position != i)
            stack__mistake(site.model, child_path(site, name), "is declared twice");
    }
    return NULL;
}

static const stack__type *build_children(stack__site site, stack__attribute *parent,
                                         stack_tf_kind nesting)
{
    stack__arena *arena = &site.model->scope.arena;
    stack__type *object = name_members(site, parent->declared.attributes);
    if (!object || !(parent->children = stack__arena_array(arena, object->count, sizeof *parent)))
        return NULL;
    parent->count = object->count;
    parent->object = object;

    bool typed = true;
    stack__site inside = site_inside(site, parent, nesting);
    for (size_t i = 0; i < object->count; i++) {
        stack__member *member = &object->members[i];
        stack__attribute *child = &parent->children[i];
        child->declared = declared_at(site.model, parent->declared.attributes, member->position);
        inside.path = child_path(site, member->name);
        stack__attribute_build(inside, child);
        check_follows(inside, object, member, child->declared.follows);
        member->type = child->type;
        member->fallback = child->fallback;
        typed = typed && child->type;
        /* A declaration that contains itself would otherwise branch at every level. */
        if (!typed && site.depth > 1)
            break;
    }
    if (!typed)
        return NULL;
    return nesting == STACK_TF_OBJECT ? object : stack__type_collection(arena, nesting, object);
}

static const stack__type *build_type(stack__site site, stack__attribute *attribute)
{
    const stack_tf_attribute *declared = &attribute->declared;
    stack_tf_kind nesting = site.depth == 0 ? STACK_TF_OBJECT : nesting_of(declared->type);
    const stack__type *type = NULL;
    if (site.depth > MAX_NESTING)
        stack__mistake(site.model, site.path, "is nested more than %d levels deep", MAX_NESTING);
    else if (site.depth == 0 || (declared->attributes && nesting != STACK__ANY))
        type = build_children(site, attribute, nesting);
    else if (!declared->type)
        stack__mistake(site.model, site.path, "has no type");
    else if (declared->attributes)
        stack__mistake(site.model, site.path,
                       "has `attributes`, so its type must be object, list(object), set(object) "
                       "or map(object)");
    else if (nesting != STACK__ANY)
        stack__mistake(site.model, site.path, "the type \"%s\" needs `attributes`", declared->type);
    else if (!(type = stack__type_parse(&site.model->scope.arena, declared->type)))
        stack__mistake(site.model, site.path,
                       "the type \"%s\" is not valid; write it as Terraform does, such as "
                       "\"map(list(string))\"",
                       declared->type);
    return type;
}

/* The state holds a default in NFC, and would otherwise differ from it in every plan. */
static void normalise(stack__arena *arena, stack_tf_value *value)
{
    if (value->state == STACK__KNOWN && value->type->kind == STACK_TF_STRING) {
        stack__text text = stack__nfc(arena, value->text, value->length);
        stack__value_hold_text(value, text.data, text.length);
    }
    for (size_t i = 0; i < stack__value_count(value); i++)
        normalise(arena, value->children->at[i]);
}

static const stack_tf_value *build_default(stack__site site, const stack__attribute *attribute)
{
    stack__scope *scope = &site.model->scope;
    const char *text = attribute->declared.default_json, *one_of = attribute->declared.one_of;
    stack_tf_value *value = stack__value_new(scope, attribute->type);
    stack__json json;
    if (!value)
        return NULL;
    if (!stack__json_parse(&json, text, strlen(text), NULL))
        stack__mistake(site.model, site.path,
                       "`default_json` is not JSON; a string needs its own quotes");
    else if (!stack__value_from_json(value, json, STACK__JSON_PLAIN))
        stack__mistake(site.model, site.path, "`default_json` does not fit: the value %s",
                       scope->arena.failed ? "is too large" : scope->misfit_reason);
    else if (value->state == STACK__NULL)
        stack__mistake(site.model, site.path, "`default_json` is null; leave it out");
    else if (one_of && value->type->kind == STACK_TF_STRING &&
             !stack__has_word(one_of, value->text, value->length))
        stack__mistake(site.model, site.path, "`default_json` is not among `one_of`");
    else if (!one_of)
        normalise(&scope->arena, value);
    return value;
}

void stack__attribute_build(stack__site site, stack__attribute *attribute)
{
    unsigned *flags = &attribute->declared.flags;
    if (site.depth > 0)
        *flags |= site.inherited & STACK_TF_WRITE_ONLY;
    attribute->type = build_type(site, attribute);
    if (!attribute->type || site.depth == 0)
        return;
    stack__attribute_check(site, attribute);

    if (attribute->declared.default_json) {
        attribute->fallback = build_default(site, attribute);
        /* Terraform lets only a computed attribute differ from its configuration. */
        if (site.owner <= STACK__EPHEMERAL)
            *flags |= STACK_TF_COMPUTED;
    }
    if (stack__has(attribute, STACK_TF_IDENTITY))
        *flags |= STACK_TF_REPLACE;
    *flags |= site.inherited;
    if (stack__has(attribute, STACK_TF_VARIADIC))
        attribute->type =
            stack__type_collection(&site.model->scope.arena, STACK_TF_LIST, attribute->type);
}
