/* The fields that carry access on each cloud. A module may read any of a role's fields and ignore
 * the others, so a grant in one never excuses a new one in another. */
#include "stackctl/diff/comparison.h"
#include "stackctl/diff/terms.h"
#include "util/base/path.h"

#include <string.h>

static const stack_value *sibling(diff_comparison *self, const field_pair *versions, size_t side,
                                  const char *name)
{
    return stack_value_get(versions->parents[side],
                           job_format(&self->scratch, "%s%s", versions->prefix, name));
}

static void add_strings(diff_comparison *self, term_set *terms, const stack_value *value)
{
    if (stack_value_kind(value) == STACK_KIND_STRING)
        terms_add(&self->scratch, terms, config_value_text(value));
    for (size_t i = 0; i < stack_value_count(value); i++)
        add_strings(self, terms, stack_value_at(value, i));
}

/* Every string in a list, or in a map of lists. */
static term_set terms_of(diff_comparison *self, const stack_value *value, term_syntax syntax)
{
    term_set terms = {.syntax = syntax};
    add_strings(self, &terms, value);
    terms_sort(&terms);
    return terms;
}

static void sibling_terms(diff_comparison *self, term_set terms[2], const field_pair *versions,
                          const char *name)
{
    for (size_t side = OLD; side <= NEW; side++)
        terms[side] = terms_of(self, sibling(self, versions, side, name), SYNTAX_EXACT);
}

static bool only_in(const term_set terms[2], size_t side, stack__text key)
{
    return terms_has(&terms[side], key) && !terms_has(&terms[!side], key);
}

typedef struct grant_list {
    const char *kind;
    term_syntax syntax;
    const term_set *reported; /* Both sides of a field whose changes need no second row. */
    const term_set *held;     /* What each side grants, if that is more than the list. */
    bool (*may_deny)(stack__text item);
} grant_list;

static void compare_list(diff_comparison *self, const stack_value *const lists[2], grant_list how)
{
    term_set terms[2] = {terms_of(self, lists[OLD], how.syntax),
                         terms_of(self, lists[NEW], how.syntax)};
    const term_set *held = how.held ? how.held : terms;
    for (size_t side = OLD; side <= NEW; side++) {
        for (size_t i = 0; i < terms[side].count; i++) {
            policy_term item = terms[side].items[i];
            if (terms_has(&terms[!side], item.key) ||
                (how.reported && only_in(how.reported, side, item.key)))
                continue;
            diff_change change = {.kind = how.kind,
                                  .effect = side == NEW ? ACCESS_GAINED : ACCESS_LOST};
            if (terms_cover(&held[!side], item.key, &self->steps)) {
                change.effect = ACCESS_UNCHANGED;
                change.remark = side == NEW ? "already allowed" : "still allowed";
            } else if (side == OLD && how.may_deny && how.may_deny(item.key)) {
                change.effect = ACCESS_UNRANKED;
                change.remark = "it may hold a Deny";
            }
            record_item(self, change, side, item.text);
        }
    }
}

/* ---- AWS ---- */

void compare_aws_permissions(diff_comparison *self, const field_pair *versions)
{
    compare_list(self, versions->values,
                 (grant_list){.kind = "permission", .syntax = SYNTAX_AWS_ACTION});
}

void compare_aws_document(diff_comparison *self, const field_pair *versions)
{
    const stack__text documents[2] = {config_value_text(versions->values[OLD]),
                                      config_value_text(versions->values[NEW])};
    compare_policies(self, documents);
    if (documents[NEW].length)
        return;
    /* Nuon's module ignores the list of permissions for as long as there is a document. Those that
     * are new to the list have a row already, unless an old one covers them. */
    term_set before =
        terms_of(self, sibling(self, versions, OLD, "permissions"), SYNTAX_AWS_ACTION);
    term_set after = terms_of(self, sibling(self, versions, NEW, "permissions"), SYNTAX_AWS_ACTION);
    for (size_t i = 0; i < after.count; i++)
        if (terms_cover(&before, after.items[i].key, &self->steps) || self->steps == 0)
            record_item(self,
                        (diff_change){.effect = ACCESS_GAINED,
                                      .kind = "permission",
                                      .remark = "no document overrides it any more"},
                        NEW, after.items[i].text);
}

/* We cannot read a managed policy. Those of AWS that exist to restrict say so in their names. */
static bool policy_may_deny(stack__text arn)
{
    static const char *const restricting[] = {"Deny", "Quarantine", "root-task/"};
    static const char of_aws[] = ":iam::aws:policy/";
    for (size_t i = 0; i < STACK__COUNT(restricting); i++)
        if (stack__text_find(arn.data, arn.length, restricting[i], strlen(restricting[i])))
            return true;
    return !stack__text_find(arn.data, arn.length, of_aws, strlen(of_aws));
}

void compare_aws_managed_policies(diff_comparison *self, const field_pair *versions)
{
    compare_list(self, versions->values,
                 (grant_list){.kind = "managed policy", .may_deny = policy_may_deny});
}

void compare_aws_principals(diff_comparison *self, const field_pair *versions)
{
    compare_list(self, versions->values, (grant_list){.kind = "trusted principal"});
    if (versions->parents[NEW] && stack_value_count(versions->values[NEW]) == 0)
        record_change(self, (diff_change){.effect = ACCESS_GAINED,
                                          .action = "added",
                                          .kind = "trusted principal",
                                          .remark = "with none listed, Nuon's module trusts the "
                                                    "whole of the install's account"});
}

/* ---- GCP ---- */

void compare_gcp_permissions(diff_comparison *self, const field_pair *versions)
{
    term_set in_policies[2];
    sibling_terms(self, in_policies, versions, "policies");
    compare_list(self, versions->values,
                 (grant_list){.kind = "permission", .reported = in_policies});
}

/* A policy is only a name for permissions, so it has whatever effect they have. */
static void record_policy(diff_comparison *self, const map_walk *policy, const term_set held[2])
{
    size_t side = policy->values[NEW] ? NEW : OLD;
    diff_change change = {.kind = "policy", .effect = ACCESS_UNCHANGED};
    for (size_t i = 0; i < stack_value_count(policy->values[side]); i++)
        if (only_in(held, side, config_value_text(stack_value_at(policy->values[side], i))))
            change.effect = side == NEW ? ACCESS_GAINED : ACCESS_LOST;
    record_item(self, change, side, policy->key);
}

void compare_gcp_policies(diff_comparison *self, const field_pair *versions)
{
    term_set held[2];
    sibling_terms(self, held, versions, "policies");
    size_t path_length = self->path.length;
    for (map_walk policy = {0}; map_walk_next(&policy, versions->values);) {
        stack__path_key(&self->path, policy.key.data, policy.key.length, STACK__PATH_NAMES);
        if (!policy.values[OLD] || !policy.values[NEW])
            record_policy(self, &policy, held);
        compare_list(self, policy.values, (grant_list){.kind = "permission", .held = held});
        stack__buffer_truncate(&self->path, path_length);
    }
}

void compare_gcp_roles(diff_comparison *self, const field_pair *versions)
{
    compare_list(self, versions->values, (grant_list){.kind = "predefined role"});
}

/* Older modules bind only this one, so it matters even if the list had it before. */
void compare_gcp_role(diff_comparison *self, const field_pair *versions)
{
    term_set listed[2];
    sibling_terms(self, listed, versions, "predefined_roles");
    size_t side = config_value_text(versions->values[NEW]).length ? NEW : OLD;
    stack__text role = config_value_text(versions->values[side]);
    if (!only_in(listed, side, role))
        record_item(self,
                    (diff_change){.effect = side == NEW ? ACCESS_GAINED : ACCESS_LOST,
                                  .kind = "predefined role",
                                  .remark = "for a module that reads only one"},
                    side, role);
}

/* ---- Azure ---- */

void compare_azure_actions(diff_comparison *self, const field_pair *versions)
{
    compare_list(self, versions->values,
                 (grant_list){.kind = "permission", .syntax = SYNTAX_AZURE_ACTION});
}

void compare_azure_roles(diff_comparison *self, const field_pair *versions)
{
    compare_list(self, versions->values,
                 (grant_list){.kind = "built-in role", .syntax = SYNTAX_ANY_CASE});
}
