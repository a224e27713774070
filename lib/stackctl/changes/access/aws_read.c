#include "stackctl/changes/access/aws.h"

#include <stdlib.h>

static const char *const nouns[] = {"role", "user", "group"};

/* A managed policy of this plan. */
typedef struct known_policy {
    stack__text arn;
    plan_value document;
} known_policy;

typedef struct reader {
    const plan_access *plan;
    job_context *job;
    aws_parts parts;
    bool has_aliases;
    known_policy *policies[2]; /* Sorted by ARN. */
    size_t policy_count[2];
    /* A role also lists the policies that other resources manage, and that list goes stale in the
     * plan. These are they, each as its holder's key and its name or ARN. */
    stack__texts managed_apart;

    const plan_resource *resource; /* In hand. */
    size_t side;
} reader;

bool aws_reads(const plan_resource *resource)
{
    return plan_is_type(resource, "aws_iam_role aws_iam_user aws_iam_group aws_iam_policy "
                                  "aws_iam_role_policy aws_iam_user_policy aws_iam_group_policy "
                                  "aws_iam_role_policy_attachment aws_iam_user_policy_attachment "
                                  "aws_iam_group_policy_attachment aws_iam_policy_attachment");
}

static plan_value attribute_of(const reader *in, const char *name)
{
    return plan_get(in->resource->values[in->side], name);
}

static void add_part(reader *in, aws_part part)
{
    aws_part *items = job_grow(in->job, in->parts.items, in->parts.count, sizeof part);
    if (!items)
        return;
    part.resource = in->resource;
    part.side = in->side;
    part.position = in->parts.count;
    items[in->parts.count++] = part;
    in->parts.items = items;
}

/* ---- Holders ---- */

/* One whose name is not known yet is taken to be new, so nothing that exists excuses its grants. */
static aws_holder holder_of(const reader *in, const char *noun, plan_value name,
                            const char *attribute)
{
    const plan_resource *resource = in->resource;
    if (plan_is_unknown(name)) {
        const plan_resource *named =
            plan_referred(in->plan, resource, attribute, job_format(in->job, "aws_iam_%s", noun));
        return (aws_holder){job_format(in->job, "unknown %s", resource->address), noun,
                            (named ? named : resource)->address};
    }
    const char *title = job_format(in->job, "%s %s", noun, plan_text(in->plan, name).data);
    /* Two providers may be for two accounts, in which one name means two roles. */
    const char *account = "";
    if (in->has_aliases)
        account = job_decode(
            in->job, stack__json_get(plan_block(in->plan, resource), "provider_config_key"));
    return (aws_holder){job_format(in->job, "%s\n%s", title, account), noun,
                        plan_is_sensitive(name) ? resource->address : title};
}

static stack__text apart_key(const reader *in, aws_holder holder, plan_value name)
{
    return stack__text_from(
        job_format(in->job, "%s\n%s", holder.key, plan_text(in->plan, name).data));
}

/* ---- Sources ---- */

static void add_unknown(reader *in, aws_holder holder, const char *attribute, const char *what)
{
    add_part(in, (aws_part){holder, AWS_PART_UNKNOWN, .attribute = attribute, .what = what});
}

static void add_document(reader *in, aws_holder holder, aws_part_kind kind, plan_value document,
                         const char *attribute)
{
    stack__source source = {STACK__SOURCE_DOCUMENT, plan_path(in->plan, in->resource, attribute),
                            .document = plan_text(in->plan, document),
                            .is_sensitive = plan_is_sensitive(document)};
    if (!plan_is_unknown(document)) {
        add_part(in, (aws_part){holder, kind, .source = source});
        return;
    }
    add_unknown(in, holder, attribute, kind == AWS_PART_TRUST ? "trust policy" : "policy document");
    /* Until it is known, nothing can be said to have left it. */
    if (plan_has(in->plan, in->resource, OLD)) {
        plan_value before = plan_get(in->resource->values[OLD], attribute);
        source.document = plan_text(in->plan, before);
        source.is_sensitive |= plan_is_sensitive(before);
        add_part(in, (aws_part){holder, kind, .source = source});
    }
    const plan_resource *data =
        plan_referred(in->plan, in->resource, attribute, "aws_iam_policy_document");
    if (data) {
        source.document = aws_partial_document(in->plan, data);
        source.is_sensitive |= plan_is_sensitive(data->values[NEW]);
        source.is_partial = true;
        add_part(in, (aws_part){holder, kind, .source = source});
    }
}

static int compare_policies(const void *left, const void *right)
{
    return stack__text_order(((const known_policy *)left)->arn, ((const known_policy *)right)->arn);
}

static void add_attachment(reader *in, aws_holder holder, plan_value arn, const char *attribute)
{
    if (plan_is_unknown(arn)) {
        add_unknown(in, holder, attribute, "managed policy");
        return;
    }
    stack__source source = {STACK__SOURCE_MANAGED, plan_path(in->plan, in->resource, attribute),
                            .arn = plan_text(in->plan, arn),
                            .is_sensitive = plan_is_sensitive(arn)};
    const known_policy *policy = NULL;
    if (in->policy_count[in->side])
        policy = bsearch(&(known_policy){.arn = source.arn}, in->policies[in->side],
                         in->policy_count[in->side], sizeof *policy, compare_policies);
    if (policy) {
        source.document = plan_text(in->plan, policy->document);
        source.is_sensitive |= plan_is_sensitive(policy->document);
    }
    add_part(in, (aws_part){holder, AWS_PART_GRANT, .source = source});
}

/* ---- Resources ---- */

/* A role's own policies, or the ARNs of its managed ones. */
static void read_role_list(reader *in, aws_holder holder, const char *attribute, bool is_inline)
{
    plan_value list = attribute_of(in, attribute);
    /* Both lists of a new role are unknown if the module does not set them. */
    if (list.unknown.kind == STACK__JSON_TRUE &&
        (in->resource->values[OLD].json.kind == STACK__JSON_OBJECT ||
         plan_may_set(in->plan, in->resource, attribute)))
        add_unknown(in, holder, attribute, is_inline ? "policy document" : "managed policy");
    else if (list.unknown.kind == STACK__JSON_TRUE && is_inline && in->plan->reviewer->is_listing)
        stack__review_note(in->plan->reviewer,
                           "A plan does not show a new role's inline_policy if that is a dynamic "
                           "block over values that are not known yet.");
    for (plan_value item = {0}; plan_next(list, &item);) {
        if (stack__texts_have(in->managed_apart,
                              apart_key(in, holder, is_inline ? plan_get(item, "name") : item)))
            continue;
        if (is_inline)
            add_document(in, holder, AWS_PART_GRANT, plan_get(item, "policy"), attribute);
        else
            add_attachment(in, holder, item, attribute);
    }
}

static void read_identity(reader *in, const char *noun)
{
    aws_holder holder = holder_of(in, noun, attribute_of(in, "name"), "");
    add_part(in, (aws_part){holder, .kind = AWS_PART_SELF});
    if (strcmp(noun, "role") != 0)
        return;
    add_document(in, holder, AWS_PART_TRUST, attribute_of(in, "assume_role_policy"),
                 "assume_role_policy");
    read_role_list(in, holder, "inline_policy", true);
    read_role_list(in, holder, "managed_policy_arns", false);
}

static void read_grant_to(reader *in, aws_holder holder)
{
    bool is_attachment = stack__text_has_suffix(in->resource->type, "_attachment");
    if (is_attachment)
        add_attachment(in, holder, attribute_of(in, "policy_arn"), "policy_arn");
    else
        add_document(in, holder, AWS_PART_GRANT, attribute_of(in, "policy"), "policy");
    plan_value name = attribute_of(in, is_attachment ? "policy_arn" : "name");
    if (!plan_is_unknown(name))
        stack__texts_add(&in->job->arena, &in->managed_apart, apart_key(in, holder, name));
}

/* A policy or an attachment names one holder, or lists several. */
static void read_grant(reader *in)
{
    for (size_t i = 0; i < STACK__COUNT(nouns); i++) {
        const char *plural = job_format(in->job, "%ss", nouns[i]);
        plan_value one = attribute_of(in, nouns[i]), several = attribute_of(in, plural);
        if (one.json.kind == STACK__JSON_STRING || plan_is_unknown(one))
            read_grant_to(in, holder_of(in, nouns[i], one, nouns[i]));
        if (several.unknown.kind == STACK__JSON_TRUE)
            read_grant_to(in, holder_of(in, nouns[i], several, plural));
        for (plan_value name = {0}; plan_next(several, &name);)
            read_grant_to(in, holder_of(in, nouns[i], name, plural));
    }
}

/* Something outside the plan may hold it too, so a policy is also compared by itself. */
static void read_policy(reader *in)
{
    aws_holder holder = {job_format(in->job, "policy %s", in->resource->address), "policy",
                         in->resource->address};
    add_part(in, (aws_part){holder, .kind = AWS_PART_SELF});
    add_document(in, holder, AWS_PART_GRANT, attribute_of(in, "policy"), "policy");
    size_t *count = &in->policy_count[in->side];
    known_policy *policies = job_grow(in->job, in->policies[in->side], *count, sizeof *policies);
    if (!policies)
        return;
    policies[(*count)++] =
        (known_policy){plan_text(in->plan, attribute_of(in, "arn")), attribute_of(in, "policy")};
    in->policies[in->side] = policies;
}

/* ---- The whole ---- */

/* Each needs the one before it to be done. */
typedef enum stage {
    POLICIES,
    GRANTS,
    IDENTITIES
} stage;

static void read_stage(reader *in, stage wanted)
{
    const plan_access *plan = in->plan;
    for (in->resource = plan->resources; in->resource < plan->resources + plan->count;
         in->resource++) {
        stage own = plan_is_type(in->resource, "aws_iam_policy") ? POLICIES : GRANTS;
        if (plan_is_type(in->resource, "aws_iam_role aws_iam_user aws_iam_group"))
            own = IDENTITIES;
        if (own != wanted || !aws_reads(in->resource))
            continue;
        for (in->side = OLD; in->side <= NEW; in->side++) {
            /* A list needs the old grants too, to know what a role's own list has lost. */
            if (in->resource->values[in->side].json.kind != STACK__JSON_OBJECT)
                continue;
            if (own == POLICIES)
                read_policy(in);
            else if (own == GRANTS)
                read_grant(in);
            else
                read_identity(in, in->resource->type + strlen("aws_iam_"));
        }
    }
}

static bool has_aliases(stack__json configuration)
{
    stack__json providers = stack__json_get(configuration, "provider_config");
    size_t count = 0;
    for (stack__json key, provider = {0}; stack__json_next(providers, &key, &provider);)
        count += stack__json_is(stack__json_get(provider, "name"), "aws") ||
                 stack__json_is(stack__json_get(provider, "full_name"),
                                "registry.terraform.io/hashicorp/aws") ||
                 stack__json_is(stack__json_get(provider, "full_name"),
                                "registry.opentofu.org/hashicorp/aws");
    return count > 1;
}

static int compare_parts(const void *left, const void *right)
{
    const aws_part *a = left, *b = right;
    int order = strcmp(a->holder.key, b->holder.key);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

aws_parts aws_read_parts(const plan_access *plan)
{
    reader in = {.plan = plan, .job = plan->job, .has_aliases = has_aliases(plan->configuration)};
    read_stage(&in, POLICIES);
    for (size_t side = OLD; side <= NEW; side++)
        if (in.policy_count[side])
            qsort(in.policies[side], in.policy_count[side], sizeof(known_policy), compare_policies);
    read_stage(&in, GRANTS);
    stack__texts_sort(&in.managed_apart);
    read_stage(&in, IDENTITIES);
    if (in.parts.count)
        qsort(in.parts.items, in.parts.count, sizeof *in.parts.items, compare_parts);
    return in.parts;
}
