/* The fields that carry access on each cloud. A module may read any of a role's fields and ignore
 * the others, so a grant in one never excuses a new one in another. */
#include "stackctl/diff/comparison.h"
#include "stackctl/diff/terms.h"
#include "util/base/path.h"

#include <string.h>

static const stack_value *sibling(stack__comparison *self, const stack__versions *versions,
                                  size_t side, const char *name)
{
    return stack_value_get(versions->parents[side],
                           stack__job_format(&self->scratch, "%s%s", versions->prefix, name));
}

static void add_strings(stack__comparison *self, stack__terms *terms, const stack_value *value)
{
    if (stack_value_kind(value) == STACK_KIND_STRING)
        stack__terms_add(&self->scratch, terms, stack__value_text(value));
    for (size_t i = 0; i < stack_value_count(value); i++)
        add_strings(self, terms, stack_value_at(value, i));
}

/* Every string in a list, or in a map of lists. */
static stack__terms terms_of(stack__comparison *self, const stack_value *value,
                             stack__syntax syntax)
{
    stack__terms terms = {.syntax = syntax};
    add_strings(self, &terms, value);
    stack__terms_sort(&terms);
    return terms;
}

static void sibling_terms(stack__comparison *self, stack__terms terms[2],
                          const stack__versions *versions, const char *name)
{
    for (size_t side = OLD; side <= NEW; side++)
        terms[side] = terms_of(self, sibling(self, versions, side, name), STACK__EXACT);
}

static bool only_in(const stack__terms terms[2], size_t side, stack__text key)
{
    return stack__terms_has(&terms[side], key) && !stack__terms_has(&terms[!side], key);
}

typedef struct grant_list {
    const char *kind;
    stack__syntax syntax;
    const stack__terms *reported; /* Both sides of a field whose changes need no second row. */
    const stack__terms *held;     /* What each side grants, if that is more than the list. */
    bool (*may_deny)(stack__text item);
} grant_list;

static void compare_list(stack__comparison *self, const stack_value *const lists[2], grant_list how)
{
    stack__terms terms[2] = {terms_of(self, lists[OLD], how.syntax),
                             terms_of(self, lists[NEW], how.syntax)};
    const stack__terms *held = how.held ? how.held : terms;
    for (size_t side = OLD; side <= NEW; side++) {
        for (size_t i = 0; i < terms[side].count; i++) {
            stack__term item = terms[side].items[i];
            if (stack__terms_has(&terms[!side], item.key) ||
                (how.reported && only_in(how.reported, side, item.key)))
                continue;
            stack__change change = {.kind = how.kind,
                                    .effect = side == NEW ? STACK__GAINED : STACK__LOST};
            if (stack__terms_cover(&held[!side], item.key, &self->steps)) {
                change.effect = STACK__NO_EFFECT;
                change.remark = side == NEW ? "already allowed" : "still allowed";
            } else if (side == OLD && how.may_deny && how.may_deny(item.key)) {
                change.effect = STACK__UNRANKED;
                change.remark = "it may hold a Deny";
            }
            stack__record_item(self, change, side, item.text);
        }
    }
}

/* ---- AWS ---- */

void stack__compare_aws_permissions(stack__comparison *self, const stack__versions *versions)
{
    compare_list(self, versions->values,
                 (grant_list){.kind = "permission", .syntax = STACK__AWS_ACTION});
}

void stack__compare_aws_document(stack__comparison *self, const stack__versions *versions)
{
    const stack__text documents[2] = {stack__value_text(versions->values[OLD]),
                                      stack__value_text(versions->values[NEW])};
    stack__compare_policies(self, documents);
    if (documents[NEW].length)
        return;
    /* Nuon's module ignores the list of permissions for as long as there is a document. Those that
     * are new to the list have a row already, unless an old one covers them. */
    stack__terms before =
        terms_of(self, sibling(self, versions, OLD, "permissions"), STACK__AWS_ACTION);
    stack__terms after =
        terms_of(self, sibling(self, versions, NEW, "permissions"), STACK__AWS_ACTION);
    for (size_t i = 0; i < after.count; i++)
        if (stack__terms_cover(&before, after.items[i].key, &self->steps) || self->steps == 0)
            stack__record_item(self,
                               (stack__change){.effect = STACK__GAINED,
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
        if (stack__find(arn.data, arn.length, restricting[i], strlen(restricting[i])))
            return true;
    return !stack__find(arn.data, arn.length, of_aws, strlen(of_aws));
}

void stack__compare_aws_managed_policies(stack__comparison *self, const stack__versions *versions)
{
    compare_list(self, versions->values,
                 (grant_list){.kind = "managed policy", .may_deny = policy_may_deny});
}

void stack__compare_aws_principals(stack__comparison *self, const stack__versions *versions)
{
    compare_list(self, versions->values, (grant_list){.kind = "trusted principal"});
    if (versions->parents[NEW] && stack_value_count(versions->values[NEW]) == 0)
        stack__record_change(self,
                             (stack__change){.effect = STACK__GAINED,
                                             .action = "added",
                                             .kind = "trusted principal",
                                             .remark = "with none listed, Nuon's module trusts the "
                                                       "whole of the install's account"});
}

/* ---- GCP ---- */

void stack__compare_gcp_permissions(stack__comparison *self, const stack__versions *versions)
{
    stack__terms in_policies[2];
    sibling_terms(self, in_policies, versions, "policies");
    compare_list(self, versions->values,
                 (grant_list){.kind = "permission", .reported = in_policies});
}

/* A policy is only a name for permissions, so it has whatever effect they have. */
static void record_policy(stack__comparison *self, const stack__entries *policy,
                          const stack__terms held[2])
{
    size_t side = policy->values[NEW] ? NEW : OLD;
    stack__change change = {.kind = "policy", .effect = STACK__NO_EFFECT};
    for (size_t i = 0; i < stack_value_count(policy->values[side]); i++)
        if (only_in(held, side, stack__value_text(stack_value_at(policy->values[side], i))))
            change.effect = side == NEW ? STACK__GAINED : STACK__LOST;
    stack__record_item(self, change, side, policy->key);
}

void stack__compare_gcp_policies(stack__comparison *self, const stack__versions *versions)
{
    stack__terms held[2];
    sibling_terms(self, held, versions, "policies");
    size_t path_length = self->path.length;
    for (stack__entries policy = {0}; stack__entries_next(&policy, versions->values);) {
        stack__path_key(&self->path, policy.key.data, policy.key.length, STACK__PATH_NAMES);
        if (!policy.values[OLD] || !policy.values[NEW])
            record_policy(self, &policy, held);
        compare_list(self, policy.values, (grant_list){.kind = "permission", .held = held});
        stack__buffer_truncate(&self->path, path_length);
    }
}

void stack__compare_gcp_roles(stack__comparison *self, const stack__versions *versions)
{
    compare_list(self, versions->values, (grant_list){.kind = "predefined role"});
}

/* Older modules bind only this one, so it matters even if the list had it before. */
void stack__compare_gcp_role(stack__comparison *self, const stack__versions *versions)
{
    stack__terms listed[2];
    sibling_terms(self, listed, versions, "predefined_roles");
    size_t side = stack__value_text(versions->values[NEW]).length ? NEW : OLD;
    stack__text role = stack__value_text(versions->values[side]);
    if (!only_in(listed, side, role))
        stack__record_item(self,
                           (stack__change){.effect = side == NEW ? STACK__GAINED : STACK__LOST,
                                           .kind = "predefined role",
                                           .remark = "for a module that reads only one"},
                           side, role);
}

/* ---- Azure ---- */

void stack__compare_azure_actions(stack__comparison *self, const stack__versions *versions)
{
    compare_list(self, versions->values,
                 (grant_list){.kind = "permission", .syntax = STACK__AZURE_ACTION});
}

void stack__compare_azure_roles(stack__comparison *self, const stack__versions *versions)
{
    compare_list(self, versions->values,
                 (grant_list){.kind = "built-in role", .syntax = STACK__ANY_CASE});
}
