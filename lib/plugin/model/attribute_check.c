/* The rules that a declared attribute must keep. */
#include "plugin/model/declarations.h"
#include "util/base/utf8.h"

#include <string.h>

#define MODES (STACK_TF_REQUIRED | STACK_TF_OPTIONAL | STACK_TF_COMPUTED)
#define RESOURCE_ONLY (STACK_TF_REPLACE | STACK_TF_KEEP | STACK_TF_IDENTITY)
#define KNOWN_FLAGS (STACK_TF_MASKED * 2 - 1)

static void forbid(stack__model_site site, bool broken, const char *rule)
{
    if (broken)
        stack__model_error(site.model, site.path, "%s", rule);
}

static bool is_reserved(stack__model_site site, const char *name)
{
    const char *reserved = site.owner == STACK__PROVIDER
                               ? "alias version"
                               : "connection count depends_on for_each lifecycle provider "
                                 "provisioner";
    return site.depth == 1 && (site.owner <= STACK__EPHEMERAL || site.owner == STACK__PROVIDER) &&
           stack__words_have(reserved, name, strlen(name));
}

static void check_mode(stack__model_site site, const stack__attribute *attribute)
{
    unsigned mode = attribute->declared.flags & MODES;
    if (stack__attribute_has_flag(attribute, STACK_TF_BLOCK)) {
        forbid(site, !attribute->object, "a BLOCK needs `attributes`");
        forbid(site, mode != 0,
               "a BLOCK cannot be REQUIRED, OPTIONAL or COMPUTED; use `min_items` to require one");
        forbid(site, stack__attribute_has_flag(attribute, STACK_TF_SENSITIVE | STACK_TF_WRITE_ONLY),
               "a BLOCK cannot be SENSITIVE or WRITE_ONLY; mark its attributes");
        forbid(site, site.in_attribute, "a BLOCK cannot stand inside a nested attribute");
    } else if (site.owner != STACK__FUNCTION) {
        forbid(site, mode == 0 || (mode & STACK_TF_REQUIRED && mode != STACK_TF_REQUIRED),
               "must be REQUIRED, OPTIONAL, COMPUTED, or OPTIONAL | COMPUTED");
        forbid(site, mode & STACK_TF_COMPUTED && site.owner >= STACK__PROVIDER,
               "a provider's settings cannot be COMPUTED");
        forbid(site,
               mode & STACK_TF_COMPUTED &&
                   (site.owner == STACK__ACTION || site.owner == STACK__LIST),
               "the arguments of an action or a list resource cannot be COMPUTED");
    }
    forbid(site,
           stack__attribute_has_flag(attribute, STACK_TF_GROUP) &&
               (!stack__attribute_has_flag(attribute, STACK_TF_BLOCK) || attribute->type->element),
           "GROUP needs BLOCK and the type \"object\"");
    forbid(site,
           stack__attribute_has_flag(attribute, STACK_TF_VARIADIC) &&
               (site.owner != STACK__FUNCTION || site.depth != 1),
           "VARIADIC is only for a function's last parameter");
}

static void check_planning(stack__model_site site, const stack__attribute *attribute)
{
    const stack_tf_attribute *declared = &attribute->declared;
    bool computed = stack__attribute_has_flag(attribute, STACK_TF_COMPUTED);
    forbid(site,
           site.owner != STACK__RESOURCE && (declared->flags & RESOURCE_ONLY || declared->follows),
           "REPLACE, KEEP, IDENTITY and `follows` are only for resources");
    forbid(site,
           stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY) &&
               site.owner != STACK__RESOURCE && site.owner != STACK__ACTION,
           "WRITE_ONLY attributes are only for resources and actions");
    forbid(site,
           !computed && (stack__attribute_has_flag(attribute, STACK_TF_KEEP) || declared->follows),
           "KEEP and `follows` need COMPUTED");
    forbid(site, declared->default_json && !stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL),
           "`default_json` needs OPTIONAL");

    if (stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY)) {
        forbid(
            site,
            site.owner != STACK__ACTION && (computed || declared->default_json || site.in_computed),
            "a WRITE_ONLY attribute cannot be COMPUTED, have a default, or lie in one that does");
        forbid(site, site.in_set || attribute->type->kind == STACK_TF_SET,
               "a WRITE_ONLY attribute cannot be a set or lie in one");
        forbid(site, stack__attribute_has_flag(attribute, STACK_TF_REPLACE | STACK_TF_IDENTITY),
               "a WRITE_ONLY attribute has no stored value, so it cannot be REPLACE or IDENTITY");
    }
    if (stack__attribute_has_flag(attribute, STACK_TF_IDENTITY)) {
        const stack__type *type = attribute->type;
        forbid(site,
               site.depth != 1 ||
                   !stack__kind_is_primitive(type->kind == STACK_TF_LIST ? type->element->kind
                                                                         : type->kind),
               "IDENTITY needs a top-level attribute of a primitive type, or a list of one");
        forbid(site, stack__attribute_has_flag(attribute, STACK_TF_SENSITIVE),
               "an IDENTITY attribute cannot be SENSITIVE, because Terraform prints identities");
    }
}

static bool holds_computed(const stack__attribute *parent)
{
    for (size_t i = 0; i < parent->count; i++) {
        const stack__attribute *child = &parent->children[i];
        if ((stack__attribute_has_flag(child, STACK_TF_COMPUTED) &&
             !child->declared.default_json) ||
            holds_computed(child))
            return true;
    }
    return false;
}

static void check_semantic_equality(stack__model_site site, const stack__attribute *attribute)
{
    bool is_local = stack__attribute_has_flag(attribute, STACK_TF_LOCAL),
         has_same = attribute->declared.same;
    forbid(site, (is_local || has_same) && site.owner > STACK__EPHEMERAL,
           "MASKED, LOCAL and `same` are only for resources, data sources and ephemeral resources");
    forbid(site,
           is_local &&
               stack__attribute_has_flag(attribute, STACK_TF_IDENTITY | STACK_TF_WRITE_ONLY),
           "a MASKED or LOCAL attribute cannot be IDENTITY or WRITE_ONLY");
    forbid(site,
           is_local &&
               stack__attribute_has_flag(attribute,
                                         STACK_TF_REQUIRED | STACK_TF_OPTIONAL | STACK_TF_BLOCK) &&
               holds_computed(attribute),
           "a LOCAL setting cannot hold a COMPUTED attribute; mark the attributes inside it LOCAL "
           "instead");
    forbid(site, has_same && attribute->object,
           "`same` cannot go with `attributes`; give it to those");
    forbid(site, has_same && stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY),
           "a WRITE_ONLY attribute has no stored value, so it cannot have `same`");
    forbid(site,
           stack__attribute_has_flag(attribute, STACK_TF_JSON) &&
               stack__attribute_has_flag(attribute, STACK_TF_IGNORE_CASE),
           "cannot be both JSON and IGNORE_CASE; use `same`");
}

static void check_key_and_mask(stack__model_site site, const stack__attribute *attribute)
{
    if (stack__attribute_has_flag(attribute, STACK_TF_KEY)) {
        forbid(site, site.owner > STACK__EPHEMERAL,
               "KEY is only for resources, data sources and ephemeral resources");
        forbid(site, !site.in_element || !stack__kind_is_primitive(attribute->type->kind),
               "KEY needs a string, number or bool directly inside a list(object) or set(object)");
        forbid(site, stack__attribute_has_flag(attribute, STACK_TF_LOCAL | STACK_TF_WRITE_ONLY),
               "the API must echo a KEY, so it cannot be LOCAL, MASKED or WRITE_ONLY");
    }
    forbid(site,
           stack__attribute_has_flag(attribute, STACK_TF_MASKED) &&
               attribute->type->kind != STACK_TF_STRING,
           "MASKED needs the type \"string\"");
}

bool stack__attribute_is_read_only(stack__model_site site, const stack__attribute *attribute)
{
    return site.owner != STACK__FUNCTION &&
           stack__attribute_has_flag(attribute, STACK_TF_COMPUTED) &&
           !stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL);
}

static void check_rules_apply(stack__model_site site, const stack__attribute *attribute)
{
    const stack_tf_attribute *declared = &attribute->declared;
    /* `one_of` is left out: on a computed attribute it documents the values. */
    bool has_rules = stack__rule_is_declared(declared, STACK__RULE_RANGE) ||
                     stack__rule_is_declared(declared, STACK__RULE_LENGTH) || declared->pattern ||
                     declared->one_of_json;
    forbid(site, has_rules && stack__attribute_is_read_only(site, attribute),
           "rules check what users write, so they need REQUIRED or OPTIONAL");
    forbid(site,
           site.owner == STACK__META && (has_rules || stack__relations_are_declared(declared) ||
                                         stack__attribute_has_flag(attribute, STACK_TF_JSON)),
           "Terraform has no provider_meta block validated, so it cannot have rules");
    if (!declared->environment)
        return;
    forbid(site, site.owner != STACK__PROVIDER || site.depth != 1 || attribute->object,
           "`environment` needs a top-level setting of the provider, without `attributes`");
    forbid(
        site,
        stack__text_is_blank(declared->environment) ||
            !stack__text_has_only(declared->environment, STACK__LETTERS STACK__DIGITS "_ "),
        "`environment` holds names of letters, digits and underscores, with spaces between them");
}

static bool is_always_set(stack__model_site site, const stack__attribute *attribute)
{
    if (site.owner == STACK__FUNCTION && site.depth == 0)
        return !stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL | STACK_TF_VARIADIC);
    return stack__attribute_has_flag(attribute, STACK_TF_REQUIRED) ||
           (attribute->rules && attribute->rules->demanded) ||
           (stack__attribute_has_flag(attribute, STACK_TF_BLOCK) && attribute->declared.min_items);
}

void stack__relations_check_declared(stack__model_site site, const stack__attribute *parent,
                                     const stack__relation *relations)
{
    for (const stack__relation *next = relations; next; next = next->next) {
        const size_t *members = next->members;
        for (size_t i = 0; i < next->count; i++) {
            const stack__attribute *member = &parent->children[members[i]];
            const char *flaw = NULL;
            if (stack__attribute_is_read_only(site, member))
                flaw = "users cannot set";
            else if (next->kind != STACK__RELATION_REQUIREMENT && is_always_set(site, member))
                flaw = "is required";
            if (flaw)
                stack__model_error(site.model, site.path, "`%s` involves \"%s\", which %s",
                                   stack__relation_name(next->kind), member->declared.name, flaw);
        }
        if (next->kind == STACK__RELATION_REQUIREMENT &&
            stack__relations_exclude(relations, members[0], members[1]))
            stack__model_error(site.model, site.path,
                               "\"%s\" requires \"%s\", but the two cannot be set together",
                               parent->children[members[0]].declared.name,
                               parent->children[members[1]].declared.name);
    }
}

static bool is_text(const char *text)
{
    return !text || stack__utf8_valid(text, strlen(text));
}

bool stack__model_is_valid_name(const char *name)
{
    return name && !strchr(STACK__DIGITS, *name) &&
           stack__text_has_only(name, STACK__LOWER_CASE STACK__DIGITS "_");
}

void stack__attribute_check(stack__model_site site, const stack__attribute *attribute)
{
    const stack_tf_attribute *declared = &attribute->declared;
    const stack__type *type = attribute->type;
    forbid(site, !stack__model_is_valid_name(declared->name),
           "a name holds lower-case letters, digits and underscores, and starts with no digit");
    forbid(site, is_reserved(site, declared->name), "the name is reserved by Terraform");
    forbid(site, (declared->flags & ~KNOWN_FLAGS) != 0,
           "has an unknown flag; was it built for a newer libstack-plugin?");
    check_mode(site, attribute);
    check_planning(site, attribute);
    check_semantic_equality(site, attribute);
    check_key_and_mask(site, attribute);
    check_rules_apply(site, attribute);

    forbid(site, site.needs_fixed_type && !attribute->object && stack__type_contains_any(type),
           "Terraform cannot hold the type \"any\" in a set or in a collection of blocks");
    forbid(site, (declared->min_items || declared->max_items) && !type->element,
           "`min_items` and `max_items` need a list, set or map");
    forbid(site, declared->max_items && declared->min_items > declared->max_items,
           "`min_items` is greater than `max_items`");
    forbid(site, !is_text(declared->description) || !is_text(declared->deprecated),
           "`description` and `deprecated` must be valid UTF-8");
}

static void pass_on(const void *context, const char *text)
{
    forbid(*(const stack__model_site *)context, true, text);
}

stack__declaration_checker stack__model_checker_at(const stack__model_site *site)
{
    return (stack__declaration_checker){&site->model->scope, pass_on, site};
}

void stack__model_error(stack__model *model, const char *path, const char *format, ...)
{
    stack__buffer_format(&model->mistakes, "%s: ", path);
    va_list arguments;
    va_start(arguments, format);
    stack__buffer_vformat(&model->mistakes, format, arguments);
    va_end(arguments);
    stack__buffer_byte(&model->mistakes, '\n');
}
