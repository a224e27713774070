/* Turns declared attributes into the model's, with their types, defaults and rules. */
#include "plugin/model/declarations.h"
#include "plugin/rules/describe.h"
#include "plugin/value/codec.h"

#include <string.h>

static const char *child_path(stack__model_site site, const char *name)
{
    const char *path = stack__arena_format(&site.model->scope.arena, "%s.%s", site.path, name);
    return path ? path : site.path;
}

/* STACK__TYPE_ANY for a type that cannot hold nested attributes. */
static stack_tf_kind nesting_of(const char *type)
{
    static const char *const spellings[] = {"list(object)", "set(object)", "map(object)", "object"};
    for (stack_tf_kind kind = STACK_TF_LIST; type && kind <= STACK_TF_OBJECT; kind++)
        if (strcmp(type, spellings[kind - STACK_TF_LIST]) == 0)
            return kind;
    return STACK__TYPE_ANY;
}

static stack__model_site site_inside(stack__model_site site, const stack__attribute *parent,
                                     stack_tf_kind nesting)
{
    bool is_block = site.depth == 0 || stack__attribute_has_flag(parent, STACK_TF_BLOCK);
    if (site.depth > 0)
        site.inherited = parent->declared.flags & STACK_TF_WRITE_ONLY;
    if (stack__attribute_has_flag(parent, STACK_TF_GROUP))
        site.inherited |= STACK__IN_GROUP;
    site.in_attribute |= !is_block;
    site.in_set |= nesting == STACK_TF_SET;
    site.in_element = nesting == STACK_TF_LIST || nesting == STACK_TF_SET;
    site.in_computed |=
        stack__attribute_has_flag(parent, STACK_TF_COMPUTED) || parent->declared.default_json;
    site.needs_fixed_type |= site.in_set || (is_block && nesting != STACK_TF_OBJECT);
    site.depth++;
    return site;
}

static void check_follows(stack__model_site site, const stack__type *siblings,
                          const stack__type_field *member, const char *follows)
{
    size_t length;
    for (const char *name; (name = stack__words_next(&follows, &length)) != NULL;) {
        const stack__type_field *leader = stack__type_member(siblings, name, length);
        if (!leader || leader == member)
            stack__model_error(site.model, site.path,
                               "`follows` names \"%.*s\", which is not a sibling", (int)length,
                               name);
    }
}

/* The object type with its members named and sorted, but not yet typed. */
static stack__type *name_members(stack__model_site site, const stack_tf_attribute *array)
{
    size_t count = stack__attributes_count(array);
    if (array && array[count].type)
        stack__model_error(site.model, site.path, "the attribute at position %zu has no name",
                           count);
    stack__type *object =
        stack__type_with_members(&site.model->scope.arena, STACK_TF_OBJECT, count);
    if (!object)
        return NULL;
    for (size_t i = 0; array && i < count; i++) {
        object->members[i].name = array[i].name;
        object->members[i].length = strlen(object->members[i].name);
    }
    object->declared = true;
    if (stack__type_sort_members(object))
        return object;
    for (size_t i = 0; array && i < count; i++) {
        const char *name = array[i].name;
        if (stack__type_member(object, name, strlen(name))->position != i)
            stack__model_error(site.model, child_path(site, name), "is declared twice");
    }
    return NULL;
}

/* Once the children are built. */
static void relate_children(stack__model_site site, stack__attribute *parent,
                            const stack__relation *relations)
{
    stack__arena *arena = &site.model->scope.arena;
    stack__rules *rules = relations ? stack__arena_alloc(arena, sizeof *rules) : NULL;
    if (rules) {
        rules->relations = relations;
        parent->rules = rules;
    }
    stack__relations_check_declared(site, parent, relations);
    for (size_t i = 0; i < parent->count && site.owner != STACK__META; i++) {
        stack__attribute *child = &parent->children[i];
        if (!stack__attribute_is_read_only(site, child))
            child->declared.description = stack__describe_attribute(
                arena, &child->declared, child->rules, relations, parent->object, i);
    }
}

static const stack__type *build_children(stack__model_site site, stack__attribute *parent,
                                         stack_tf_kind nesting)
{
    stack__arena *arena = &site.model->scope.arena;
    stack__type *object = name_members(site, parent->declared.attributes);
    if (!object || !(parent->children = stack__arena_array(arena, object->count, sizeof *parent)))
        return NULL;
    parent->count = object->count;
    parent->object = object;

    bool typed = true;
    stack__model_site inside = site_inside(site, parent, nesting);
    const stack__declaration_checker checker = stack__model_checker_at(&inside);
    stack__relation *relations = NULL;
    for (size_t i = 0; i < object->count; i++) {
        stack__type_field *member = &object->members[i];
        stack__attribute *child = &parent->children[i];
        child->declared = parent->declared.attributes[member->position];
        inside.path = child_path(site, member->name);
        stack__attribute_build(inside, child);
        check_follows(inside, object, member, child->declared.follows);
        stack__relations_add(&relations, &checker, object, i, &child->declared);
        member->type = child->type;
        member->fallback = child->fallback;
        typed = typed && child->type;
        /* A declaration that contains itself would otherwise branch at every level. */
        if (!typed && site.depth > 1)
            break;
    }
    if (!typed)
        return NULL;
    relate_children(site, parent, relations);
    return nesting == STACK_TF_OBJECT ? object : stack__type_collection(arena, nesting, object);
}

static const stack__type *build_type(stack__model_site site, stack__attribute *attribute)
{
    const stack_tf_attribute *declared = &attribute->declared;
    stack_tf_kind nesting = site.depth == 0 ? STACK_TF_OBJECT : nesting_of(declared->type);
    const stack__type *type = NULL;
    if (site.depth > STACK__MAX_NESTING)
        stack__model_error(site.model, site.path, "is nested more than %d levels deep",
                           STACK__MAX_NESTING);
    else if (site.depth == 0 || (declared->attributes && nesting != STACK__TYPE_ANY))
        type = build_children(site, attribute, nesting);
    else if (!declared->type)
        stack__model_error(site.model, site.path, "has no type");
    else if (declared->attributes)
        stack__model_error(
            site.model, site.path,
            "has `attributes`, so its type must be object, list(object), set(object) "
            "or map(object)");
    else if (nesting != STACK__TYPE_ANY)
        stack__model_error(site.model, site.path, "the type \"%s\" needs `attributes`",
                           declared->type);
    else if (!(type = stack__type_parse(&site.model->scope.arena, declared->type)))
        stack__model_error(site.model, site.path,
                           "the type \"%s\" is not valid; write it as Terraform does, such as "
                           "\"map(list(string))\"",
                           declared->type);
    return type;
}

static void build_rules(stack__model_site site, stack__attribute *attribute)
{
    stack_tf_attribute *declared = &attribute->declared;
    bool demanded =
        declared->environment && stack__attribute_has_flag(attribute, STACK_TF_REQUIRED);
    bool needed = demanded || stack__attribute_has_flag(attribute, STACK_TF_IGNORE_CASE);
    for (stack__rule rule = 0; rule < STACK__RULE_COUNT; rule++)
        needed = needed || stack__rule_is_declared(declared, rule);
    stack__rules *rules =
        needed ? stack__arena_alloc(&site.model->scope.arena, sizeof *rules) : NULL;
    const stack__declaration_checker checker = stack__model_checker_at(&site);
    /* An attribute with children can have none of these, so no relations are lost. */
    if (!rules || !stack__rules_build(rules, &checker, declared, attribute->type))
        return;
    attribute->rules = rules;
    rules->demanded = demanded;
    if (demanded)
        declared->flags ^= STACK_TF_REQUIRED | STACK_TF_OPTIONAL;
}

static bool refuse_default(void *checker, const stack_tf_value *at, const char *reason)
{
    const char *path = stack__value_path(&stack__value_scope(at)->arena, at);
    stack__declaration_error(checker, "`default_json`%s%s %s", *path ? " at " : "", path, reason);
    return false;
}

static void check_default(stack__declaration_checker *checker, const stack__attribute *attribute,
                          const stack_tf_value *value)
{
    bool is_object = value->type == attribute->object;
    for (size_t i = 0; attribute->object && i < stack__value_count(value); i++) {
        const stack__attribute *inner = is_object ? &attribute->children[i] : attribute;
        check_default(checker, inner, value->children->at[i]);
    }
    stack__rules_check(attribute->rules, value, refuse_default, checker);
}

static void accept_default(stack__model_site site, const stack__attribute *attribute,
                           stack_tf_value *value)
{
    stack__declaration_checker checker = stack__model_checker_at(&site);
    /* The state holds a default in NFC, and would otherwise differ from it in every plan. The
     * words of `one_of` are taken as they are written. */
    if (!attribute->declared.one_of)
        stack__rules_normalise_strings(&site.model->scope.arena, value);
    check_default(&checker, attribute, value);
}

static const stack_tf_value *build_default(stack__model_site site,
                                           const stack__attribute *attribute)
{
    stack__scope *scope = &site.model->scope;
    const char *text = attribute->declared.default_json;
    stack_tf_value *value = stack__value_new(scope, attribute->type);
    stack__json json;
    if (!value)
        return NULL;
    if (!stack__json_parse(&json, text, strlen(text), NULL))
        stack__model_error(site.model, site.path,
                           "`default_json` is not JSON; a string needs its own quotes");
    else if (!stack__value_from_json(value, json, STACK__JSON_PLAIN))
        stack__model_error(site.model, site.path, "`default_json` does not fit: the value %s",
                           scope->arena.failed ? "is too large" : scope->misfit_reason);
    else if (value->state == STACK__VALUE_NULL)
        stack__model_error(site.model, site.path, "`default_json` is null; leave it out");
    else
        accept_default(site, attribute, value);
    return value;
}

void stack__attribute_build(stack__model_site site, stack__attribute *attribute)
{
    unsigned *flags = &attribute->declared.flags;
    if (site.depth > 0)
        *flags |= site.inherited & STACK_TF_WRITE_ONLY;
    attribute->type = build_type(site, attribute);
    if (!attribute->type || site.depth == 0)
        return;
    if (stack__attribute_has_flag(attribute, STACK_TF_MASKED))
        *flags |= STACK_TF_LOCAL;
    stack__attribute_check(site, attribute);
    build_rules(site, attribute);

    /* Were it unknown in an update, it would take the mask. */
    if (stack__attribute_has_flag(attribute, STACK_TF_MASKED) && site.owner == STACK__RESOURCE &&
        stack__attribute_has_flag(attribute, STACK_TF_COMPUTED))
        *flags |= STACK_TF_KEEP;
    if (attribute->declared.default_json) {
        attribute->fallback = build_default(site, attribute);
        /* Terraform lets only a computed attribute differ from its configuration. */
        if (site.owner <= STACK__EPHEMERAL)
            *flags |= STACK_TF_COMPUTED;
    }
    if (stack__attribute_has_flag(attribute, STACK_TF_IDENTITY) && !site.identity_may_change)
        *flags |= STACK_TF_REPLACE;
    /* Without `update`, a change to a LOCAL attribute is only stored. */
    *flags |= site.inherited &
              ~(stack__attribute_has_flag(attribute, STACK_TF_LOCAL) ? STACK_TF_REPLACE : 0);
    if (stack__attribute_has_flag(attribute, STACK_TF_VARIADIC))
        attribute->type =
            stack__type_collection(&site.model->scope.arena, STACK_TF_LIST, attribute->type);
}
