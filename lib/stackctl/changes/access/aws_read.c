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
    /* These two name grants by their holder's key, and their name or ARN. A role also lists the
     * grants that other resources manage, and that list goes stale in the plan. The new side's has
     * the old side's too. */
    stack__texts managed_apart[2];
    /* Those that the apply writes or deletes. Two resources may manage one grant, and then the one
     * that does not change no longer says what it will be. */
    stack__texts rewritten;

    const plan_resource *resource; /* In hand. */
    size_t side;
} reader;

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

static bool is_listed(plan_value list, plan_value wanted)
{
    for (plan_value item = {0}; plan_next(list, &item);)
        if (plan_is_same(item, wanted))
            return true;
    return false;
}

static stack__text key_of_item(const reader *in, aws_holder holder, plan_value item)
{
    return apart_key(in, holder,
                     item.json.kind == STACK__JSON_OBJECT ? plan_get(item, "name") : item);
}

/* Notes what the role in hand adds to its own lists, or takes out of them. */
static void read_role_edits(reader *in)
{
    static const char *const lists[] = {"inline_policy", "managed_policy_arns"};
    aws_holder holder = holder_of(in, "role", attribute_of(in, "name"), "");
    for (size_t i = 0; i < STACK__COUNT(lists); i++) {
        plan_value own = attribute_of(in, lists[i]);
        plan_value other = plan_get(in->resource->values[!in->side], lists[i]);
        for (plan_value item = {0}; other.json.kind == STACK__JSON_ARRAY && plan_next(own, &item);)
            if (!is_listed(other, item))
                stack__texts_add(&in->job->arena, &in->rewritten, key_of_item(in, holder, item));
    }
}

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
        if (stack__texts_have(in->managed_apart[in->side], key_of_item(in, holder, item)) &&
            is_listed(plan_get(in->resource->values[OLD], attribute), item))
            continue;
        if (is_inline)
            add_document(in, holder, AWS_PART_GRANT, plan_get(item, "policy"), attribute);
        else
            add_attachment(in, holder, item, attribute);
    }
}

static void read_identity(reader *in)
{
    const char *noun = in->resource->type + strlen("aws_iam_");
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
    plan_value name = attribute_of(in, is_attachment ? "policy_arn" : "name");
    stack__text key = apart_key(in, holder, name);
    for (size_t side = in->side; side <= NEW && !plan_is_unknown(name); side++)
        stack__texts_add(&in->job->arena, &in->managed_apart[side], key);
    if (in->resource->is_changing && !plan_is_unknown(name))
        stack__texts_add(&in->job->arena, &in->rewritten, key);
    if (!in->resource->is_changing && in->side == NEW && stack__texts_have(in->rewritten, key))
        return;
    if (is_attachment)
        add_attachment(in, holder, name, "policy_arn");
    else
        add_document(in, holder, AWS_PART_GRANT, attribute_of(in, "policy"), "policy");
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

static bool is_policy(const plan_resource *resource)
{
    return plan_is_type(resource, "aws_iam_policy");
}

static bool is_identity(const plan_resource *resource)
{
    return plan_is_type(resource, "aws_iam_role aws_iam_user aws_iam_group");
}

static bool is_grant(const plan_resource *resource)
{
    return plan_is_type(resource, "aws_iam_role_policy aws_iam_user_policy aws_iam_group_policy "
                                  "aws_iam_role_policy_attachment aws_iam_user_policy_attachment "
                                  "aws_iam_group_policy_attachment aws_iam_policy_attachment");
}

static bool is_changing_role(const plan_resource *resource)
{
    return plan_is_type(resource, "aws_iam_role") && resource->is_changing;
}

static bool is_changing_grant(const plan_resource *resource)
{
    return is_grant(resource) && resource->is_changing;
}

static bool is_kept_grant(const plan_resource *resource)
{
    return is_grant(resource) && !resource->is_changing;
}

bool aws_reads(const plan_resource *resource)
{
    return is_policy(resource) || is_identity(resource) || is_grant(resource);
}

/* Even a list reads the old side, to know what is stale on the new one. */
static void read_each(reader *in, bool (*is_wanted)(const plan_resource *), void (*read)(reader *))
{
    for (size_t i = 0; i < in->plan->count; i++) {
        in->resource = &in->plan->resources[i];
        for (in->side = OLD; in->side <= NEW && is_wanted(in->resource); in->side++)
            if (in->resource->values[in->side].json.kind == STACK__JSON_OBJECT)
                read(in);
    }
}

static bool has_aliases(job_context *job, stack__json configuration)
{
    stack__json providers = stack__json_get(configuration, "provider_config");
    size_t count = 0;
    for (stack__json key, provider = {0}; stack__json_next(providers, &key, &provider);)
        count +=
            stack__text_has_suffix(job_decode(job, stack__json_get(provider, "full_name")), "/aws");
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
    reader in = {
        .plan = plan, .job = plan->job, .has_aliases = has_aliases(plan->job, plan->configuration)};
    read_each(&in, is_policy, read_policy);
    for (size_t side = OLD; side <= NEW; side++)
        if (in.policy_count[side])
            qsort(in.policies[side], in.policy_count[side], sizeof(known_policy), compare_policies);
    read_each(&in, is_changing_role, read_role_edits);
    read_each(&in, is_changing_grant, read_grant);
    stack__texts_sort(&in.rewritten);
    read_each(&in, is_kept_grant, read_grant);
    for (size_t side = OLD; side <= NEW; side++)
        stack__texts_sort(&in.managed_apart[side]);
    read_each(&in, is_identity, read_identity);
    if (in.parts.count)
        qsort(in.parts.items, in.parts.count, sizeof *in.parts.items, compare_parts);
    return in.parts;
}
