/* Azure's role definitions and assignments. */
#include "stackctl/changes/access/resources.h"

bool azure_reads(const plan_resource *resource)
{
    return plan_is_type(resource, "azurerm_role_definition azurerm_role_assignment");
}

/* ---- Definitions ---- */

/* `prefix` is "" for the actions on resources, and "data_" for those on their data. */
static void review_actions(const plan_access *plan, const plan_resource *role,
                           stack__role_kind kind, const char *prefix)
{
    stack__reviewer *reviewer = plan->reviewer;
    const char *actions = job_format(plan->job, "%sactions", prefix);
    const char *exceptions = job_format(plan->job, "not_%sactions", prefix);
    stack__role sides[2] = {{0}};
    for (size_t side = OLD; side <= NEW; side++) {
        plan_value blocks = plan_get(role->values[side], "permissions");
        for (plan_value block = {0}; plan_has(plan, role, side) && plan_next(blocks, &block);)
            stack__role_add(
                &reviewer->scratch, &sides[side],
                (stack__source){STACK__SOURCE_ACTIONS, plan_path(plan, role, "permissions"),
                                .actions = plan_strings(plan, plan_get(block, actions)),
                                .exceptions = plan_strings(plan, plan_get(block, exceptions))});
    }
    stack__review_role(reviewer, kind, sides);
    stack__review_wipe_scratch(reviewer);
}

static void review_definition(const plan_access *plan, const plan_resource *role)
{
    plan->reviewer->role = stack__review_format(plan->reviewer, "%s", role->address);
    if (plan_is_unknown(plan_get(role->values[NEW], "permissions")))
        plan_add_unknown(plan, role, "permissions", "permission");
    review_actions(plan, role, STACK__ROLE_AZURE, "");
    review_actions(plan, role, STACK__ROLE_AZURE_DATA, "data_");
    plan->reviewer->role = NULL;
}

/* ---- Assignments ---- */

static stack__text part_of(const plan_access *plan, role_binding *binding, const char *attribute)
{
    plan_value value = plan_get(binding->resource->values[binding->side], attribute);
    if (!plan_is_unknown(value))
        return plan_text(plan, value);
    binding->is_rest_unknown = true;
    return stack__text_from(plan_symbol(plan, binding->resource, attribute));
}

/* A module gives the role's name or its id, and the provider fills in the other. */
static void read_role(const plan_access *plan, role_binding *binding, stack__texts defined)
{
    static const char by_id[] = "role_definition_id", by_name[] = "role_definition_name";
    plan_value values = binding->resource->values[binding->side];
    stack__text id = plan_text(plan, plan_get(values, by_id));
    stack__text name = plan_text(plan, plan_get(values, by_name));
    const stack__azure_role *common = stack__azure_role_find(id.length ? id : name);
    binding->is_role_allowed = stack__texts_have(defined, id.length ? id : name);
    /* A ceiling may list it by the GUID at the end of its id. */
    const char *slash = strrchr(id.data, '/');
    if (slash)
        binding->is_role_allowed |= stack__ceiling_allows_name(
            plan->reviewer, STACK__NAME_AZURE_ROLE, stack__text_from(slash + 1));
    binding->role = name.length ? name : id;
    if (common)
        binding->role = stack__text_from(common->name);
    if (binding->role.length)
        return;
    binding->is_role_unknown = true;
    const char *attribute = plan_may_set(plan, binding->resource, by_id) ? by_id : by_name;
    binding->role = stack__text_from(plan_symbol(plan, binding->resource, attribute));
}

static role_binding read_assignment(const plan_access *plan, const plan_resource *resource,
                                    size_t side, stack__texts defined)
{
    plan_value values = resource->values[side];
    role_binding binding = {.resource = resource, .side = side};
    binding.member = stack__text_from(
        job_format(plan->job, "principal %s", part_of(plan, &binding, "principal_id").data));
    binding.target = part_of(plan, &binding, "scope");
    binding.condition = part_of(plan, &binding, "condition");
    binding.is_member_sensitive = plan_is_sensitive(plan_get(values, "principal_id"));
    binding.is_rest_sensitive = plan_is_sensitive(plan_get(values, "scope")) ||
                                plan_is_sensitive(plan_get(values, "condition"));
    read_role(plan, &binding, defined);
    return binding;
}

void review_azure(const plan_access *plan)
{
    stack__texts defined = {0};
    const plan_resource *end = plan->resources + plan->count;
    for (const plan_resource *at = plan->resources; at < end; at++) {
        if (!plan_is_type(at, "azurerm_role_definition"))
            continue;
        review_definition(plan, at);
        /* Only one that exists is sure to be the role of that name. */
        const char *const names[] = {"name", "role_definition_resource_id"};
        for (size_t i = 0; plan_has(plan, at, NEW) && i < STACK__COUNT(names); i++) {
            stack__text name = plan_text(plan, plan_get(at->values[OLD], names[i]));
            if (name.length)
                stack__texts_add(&plan->job->arena, &defined, name);
        }
    }
    stack__texts_sort(&defined);
    role_bindings bindings = {0};
    for (const plan_resource *at = plan->resources; at < end; at++)
        for (size_t side = OLD; plan_is_type(at, "azurerm_role_assignment") && side <= NEW; side++)
            if (plan_has(plan, at, side))
                bindings_add(plan, &bindings, read_assignment(plan, at, side, defined));
    review_bindings(plan, bindings, STACK__NAME_AZURE_ROLE);
}
