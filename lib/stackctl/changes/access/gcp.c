/* GCP's custom roles, and the members, bindings and policies of any resource. */
#include "stackctl/changes/access/resources.h"

#define CUSTOM_ROLES "google_project_iam_custom_role google_organization_iam_custom_role"

typedef struct reader {
    const plan_access *plan;
    role_bindings bindings;
    stack__texts custom_roles; /* Those of the plan that exist already; sorted. */
} reader;

/* The length of "_iam_member" or the like at the end of the type, or 0. */
static size_t binding_suffix(const plan_resource *resource)
{
    static const char *const suffixes[] = {"_iam_member", "_iam_binding", "_iam_policy"};
    if (!plan_is_type(resource, resource->type) ||
        !stack__text_has_prefix(resource->type, "google_"))
        return 0;
    for (size_t i = 0; i < STACK__COUNT(suffixes); i++)
        if (stack__text_has_suffix(resource->type + strlen("google_"), suffixes[i]))
            return strlen(suffixes[i]);
    return 0;
}

bool gcp_reads(const plan_resource *resource)
{
    return plan_is_type(resource, CUSTOM_ROLES) || binding_suffix(resource);
}

/* ---- Custom roles ---- */

static void review_custom_role(const plan_access *plan, const plan_resource *role)
{
    stack__reviewer *reviewer = plan->reviewer;
    stack__texts permissions[2] = {{0}};
    for (size_t side = OLD; side <= NEW; side++) {
        plan_value values = role->values[side];
        bool is_off = stack__json_is(plan_get(values, "stage").json, "DISABLED") ||
                      plan_get(values, "deleted").json.kind == STACK__JSON_TRUE;
        if (plan_has(plan, role, side) && !(is_off && side == OLD))
            permissions[side] = plan_strings(plan, plan_get(values, "permissions"));
    }
    reviewer->role = stack__review_format(reviewer, "%s", role->address);
    if (plan_is_unknown(plan_get(role->values[NEW], "permissions")))
        plan_add_unknown(plan, role, "permissions", "permission");
    stack__buffer_string(&reviewer->path, plan_path(plan, role, "permissions"));
    stack__review_names(
        reviewer, (stack__name_lists){.kind = STACK__NAME_GCP_PERMISSION, .names = permissions});
    stack__buffer_truncate(&reviewer->path, 0);
    stack__review_wipe_scratch(reviewer);
    reviewer->role = NULL;
}

/* ---- Bindings ---- */

static stack__text text_or_symbol(const reader *in, const role_binding *binding, plan_value value,
                                  const char *attribute)
{
    if (plan_is_unknown(value))
        return stack__text_from(plan_symbol(in->plan, binding->resource, attribute));
    return plan_text(in->plan, value);
}

/* Each type has its own arguments to say what it binds on, so all but the common ones are taken. */
static void add_target_part(const reader *in, role_binding *binding, stack__buffer *target,
                            stack__json key, const char *kind)
{
    const plan_resource *resource = binding->resource;
    const char *name = job_decode(in->plan->job, key);
    plan_value value = plan_get(resource->values[binding->side], name);
    if (stack__words_have(
            "id etag role member members condition policy_data timeouts deletion_policy", name,
            strlen(name)))
        return;
    bool is_unknown = plan_is_unknown(value);
    if (is_unknown ? !plan_may_set(in->plan, resource, name)
                   : value.json.kind != STACK__JSON_STRING)
        return;
    binding->is_rest_unknown |= is_unknown;
    binding->is_rest_sensitive |= plan_is_sensitive(value);
    stack__buffer_byte(target, ' ');
    if (strcmp(name, kind) != 0)
        stack__buffer_format(target, "%s=", name);
    stack__buffer_string(target, text_or_symbol(in, binding, value, name).data);
}

static role_binding binding_on_target(const reader *in, const plan_resource *resource, size_t side)
{
    role_binding binding = {resource, side, .condition = {"", 0}};
    const char *kind = resource->type + strlen("google_");
    kind = job_copy(in->plan->job, kind, strlen(kind) - binding_suffix(resource));
    stack__buffer target = {0};
    stack__buffer_string(&target, kind);
    plan_value values = resource->values[side];
    for (stack__json key, value = {0}; stack__json_next(values.json, &key, &value);)
        add_target_part(in, &binding, &target, key, kind);
    for (stack__json key, mark = {0}; stack__json_next(values.unknown, &key, &mark);)
        if (mark.kind == STACK__JSON_TRUE)
            add_target_part(in, &binding, &target, key, kind);
    binding.target = job_take(in->plan->job, &target);
    return binding;
}

/* A person, a group, everyone, or a service account of another project than the resource's. */
static bool is_outsider(const reader *in, const role_binding *binding, const char *member)
{
    const char *at = strchr(member, '@');
    if (!stack__text_has_prefix(member, "serviceAccount:"))
        return true;
    static const char domain[] = ".iam.gserviceaccount.com";
    plan_value project = plan_get(binding->resource->values[binding->side], "project");
    if (!at || project.json.kind != STACK__JSON_STRING || !stack__text_has_suffix(at, domain))
        return false;
    return strcmp(at, job_format(in->plan->job, "@%s%s", plan_text(in->plan, project).data,
                                 domain)) != 0;
}

static void add_member(reader *in, role_binding binding, plan_value member, const char *attribute)
{
    binding.member = text_or_symbol(in, &binding, member, attribute);
    binding.is_rest_unknown |= plan_is_unknown(member);
    binding.is_member_sensitive |= plan_is_sensitive(member);
    binding.is_outsider =
        !plan_is_unknown(member) && is_outsider(in, &binding, plan_text(in->plan, member).data);
    bindings_add(in->plan, &in->bindings, binding);
}

/* `grant` has a role, one member or several, and perhaps a condition. */
static void add_grant(reader *in, role_binding binding, plan_value grant)
{
    plan_value role = plan_get(grant, "role"), condition = plan_get(grant, "condition");
    binding.role = text_or_symbol(in, &binding, role, "role");
    binding.is_role_unknown = plan_is_unknown(role);
    binding.is_role_allowed = stack__texts_have(in->custom_roles, binding.role);
    /* A resource has it as a list of one block. */
    plan_value block = {0};
    if (condition.json.kind == STACK__JSON_ARRAY && plan_next(condition, &block))
        condition = block;
    plan_value expression = plan_get(condition, "expression");
    binding.condition = text_or_symbol(in, &binding, expression, "condition");
    binding.is_rest_unknown |= plan_is_unknown(expression);
    binding.is_rest_sensitive |= plan_is_sensitive(expression);

    plan_value one = plan_get(grant, "member"), several = plan_get(grant, "members");
    if (one.json.kind == STACK__JSON_STRING || plan_is_unknown(one))
        add_member(in, binding, one, "member");
    if (several.unknown.kind == STACK__JSON_TRUE)
        add_member(in, binding, several, "members");
    for (plan_value member = {0}; plan_next(several, &member);)
        add_member(in, binding, member, "members");
}

static void add_policy(reader *in, role_binding binding)
{
    const plan_access *plan = in->plan;
    plan_value data = plan_get(binding.resource->values[binding.side], "policy_data");
    plan_value policy = {input_try_object(plan->job, plan_text(plan, data)), {0}, data.sensitive};
    plan_value grants = plan_get(policy, "bindings");
    bool is_read = policy.json.kind &&
                   (grants.json.kind <= STACK__JSON_NULL || grants.json.kind == STACK__JSON_ARRAY);
    for (plan_value grant = {0}; plan_next(grants, &grant);)
        add_grant(in, binding, grant);
    if (is_read || binding.side == OLD)
        return;
    plan->reviewer->role = stack__review_format(plan->reviewer, "%s", binding.resource->address);
    plan_add_unknown(plan, binding.resource, "policy_data", "policy document");
    plan->reviewer->role = NULL;
}

void review_gcp(const plan_access *plan)
{
    reader in = {.plan = plan};
    const plan_resource *end = plan->resources + plan->count;
    for (const plan_resource *at = plan->resources; at < end; at++) {
        if (!plan_is_type(at, CUSTOM_ROLES))
            continue;
        review_custom_role(plan, at);
        stack__text name = plan_text(plan, plan_get(at->values[OLD], "name"));
        if (name.length && plan_has(plan, at, NEW))
            stack__texts_add(&plan->job->arena, &in.custom_roles, name);
    }
    stack__texts_sort(&in.custom_roles);
    for (const plan_resource *at = plan->resources; at < end; at++) {
        for (size_t side = OLD; binding_suffix(at) && side <= NEW; side++) {
            if (!plan_has(plan, at, side))
                continue;
            role_binding binding = binding_on_target(&in, at, side);
            if (stack__text_has_suffix(at->type, "_policy"))
                add_policy(&in, binding);
            else
                add_grant(&in, binding, at->values[side]);
        }
    }
    review_bindings(plan, in.bindings, STACK__NAME_GCP_ROLE);
}
