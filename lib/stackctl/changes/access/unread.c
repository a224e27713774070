/* What may grant access and cannot be read counts as a change to it. */
#include "stackctl/changes/access/resources.h"

static const char deployments[] =
    "aws_cloudformation_stack* awscc_cloudformation_* aws_servicecatalog_provisioned_product "
    "aws_serverlessapplicationrepository_cloudformation_stack aws_cloudcontrolapi_resource "
    "azurerm_*template_deployment azurerm_*deployment_script* azurerm_*deployment_stack "
    "azurerm_managed_application azurerm_blueprint_assignment azapi_* "
    "google_deployment_manager_deployment";

static const char iam_types[] =
    "aws_iam_* awscc_iam_* aws_ssoadmin_* awscc_sso_* aws_identitystore_* aws_rolesanywhere_* "
    "aws_organizations_policy* aws_organizations_delegated_administrator aws_ram_* "
    "aws_*_permission aws_*_permissions aws_*_grant aws_eks_access_* "
    "aws_eks_pod_identity_association aws_s3_*_acl "
    "aws_cognito_identity_pool_roles_attachment "
    "google_*_iam_* google_iam_* google_service_account_key google_storage_hmac_key "
    "google_*_acl google_*_access_control google_bigquery_dataset_access "
    "google_org_policy_* google_*organization_policy google_cloud_identity_group* "
    "google_privileged_access_manager_* "
    "azurerm_*_role_* azurerm_role_* azurerm_*access_policy* azurerm_federated_identity_credential "
    "azurerm_lighthouse_* azurerm_*_administrator azuread_*";

/* Where a resource of another kind keeps a policy of its own. */
static const struct {
    const char *types, *attributes;
} embedded[] = {
    {"aws_*", "policy policy_document resource_policy access_policies access_policy grant"},
    {"awscc_*", "policy policy_document resource_policy key_policy"},
    {"azurerm_key_vault", "access_policy"},
    {"google_bigquery_dataset", "access"},
};

/* Their `policy` grants nothing. */
static const char not_access[] = "aws_*lifecycle_policy aws_*data_protection_policy";

typedef struct type_patterns {
    stack__glob *items;
    size_t count;
} type_patterns;

static type_patterns compile(job_context *job, const char *words)
{
    type_patterns patterns = {0};
    for (stack__text word; (word.data = stack__words_next(&words, &word.length));) {
        patterns.items = job_grow(job, patterns.items, patterns.count, sizeof *patterns.items);
        if (!patterns.items || !stack__glob_compile(&job->arena, &patterns.items[patterns.count++],
                                                    word, STACK__SYNTAX_STARS, NULL))
            return (type_patterns){0};
    }
    return patterns;
}

static bool matches(type_patterns patterns, stack__glob type)
{
    size_t steps = SIZE_MAX;
    for (size_t i = 0; i < patterns.count; i++)
        if (stack__glob_covers(patterns.items[i], type, &steps))
            return true;
    return false;
}

static void add_row(const plan_access *plan, const plan_resource *resource, const char *attribute,
                    const char *kind, const char *remark)
{
    if (plan_ignores(plan, resource, attribute))
        return;
    const char *action = plan_has(plan, resource, OLD) ? "changed" : "added";
    if (!plan_has(plan, resource, NEW) && !resource->is_deferred)
        action = "removed";
    plan->reviewer->role = stack__review_format(plan->reviewer, "%s", resource->address);
    stack__review_add(
        plan->reviewer,
        (stack__row){.action = action,
                     .kind = kind,
                     .path = attribute ? plan_path(plan, resource, attribute) : resource->address,
                     .remark = resource->is_deferred ? "it is deferred" : remark});
    plan->reviewer->role = NULL;
}

static bool has_policy(const plan_access *plan, const plan_resource *resource, size_t side,
                       const char *attribute)
{
    plan_value value = plan_get(resource->values[side], attribute);
    if (!plan_has(plan, resource, side))
        return false;
    if (plan_is_unknown(value))
        return value.json.kind > STACK__JSON_NULL || plan_has(plan, resource, OLD) ||
               plan_may_set(plan, resource, attribute);
    return stack__json_count(value.json) ||
           (value.json.kind == STACK__JSON_STRING && value.json.length > 2);
}

static bool counts(const plan_access *plan, const plan_resource *resource, const char *attribute)
{
    bool had = has_policy(plan, resource, OLD, attribute);
    bool has = has_policy(plan, resource, NEW, attribute);
    bool is_same = plan_is_same(plan_get(resource->values[OLD], attribute),
                                plan_get(resource->values[NEW], attribute));
    /* What a provider has read back of a default is not the module's to answer for. */
    if (plan->reviewer->is_listing)
        return has && (!is_same || plan_may_set(plan, resource, attribute));
    /* A policy that goes with what it guarded lets nothing through. */
    if (!plan_has(plan, resource, NEW))
        return had && stack__text_has_suffix(resource->type, "_policy");
    return (had || has) && !is_same;
}

static void review_embedded(const plan_access *plan, const plan_resource *resource,
                            const char *attributes)
{
    for (stack__text word; (word.data = stack__words_next(&attributes, &word.length));) {
        const char *name = job_copy(plan->job, word.data, word.length);
        if (counts(plan, resource, name))
            add_row(plan, resource, name, "resource policy",
                    "it is not read, so review it yourself");
    }
}

void review_unread_resources(const plan_access *plan)
{
    job_context *job = plan->job;
    const type_patterns deploying = compile(job, deployments), granting = compile(job, iam_types);
    const type_patterns harmless = compile(job, not_access);
    type_patterns embedding[STACK__COUNT(embedded)];
    for (size_t i = 0; i < STACK__COUNT(embedded); i++)
        embedding[i] = compile(job, embedded[i].types);
    for (const plan_resource *at = plan->resources; at < plan->resources + plan->count; at++) {
        bool matters = plan->reviewer->is_listing ? plan_has(plan, at, NEW) : at->is_changing;
        if (at->is_data || !(matters || at->is_deferred) || aws_reads(at) || gcp_reads(at) ||
            azure_reads(at))
            continue;
        stack__glob type;
        if (!stack__glob_compile(&job->arena, &type, stack__text_from(at->type),
                                 STACK__SYNTAX_EXACT, NULL))
            return;
        if (matches(deploying, type)) {
            add_row(plan, at, NULL, "deployment", "it can grant anything");
        } else if (matches(granting, type)) {
            add_row(plan, at, NULL, "IAM resource", "it is not read, so review it yourself");
        } else if (!matches(harmless, type)) {
            for (size_t i = 0; i < STACK__COUNT(embedded); i++)
                if (matches(embedding[i], type))
                    review_embedded(plan, at, embedded[i].attributes);
        }
    }
}
