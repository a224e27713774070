/* What the parts of a comparison share. */
#ifndef STACK_STACKCTL_DIFF_COMPARISON_H
#define STACK_STACKCTL_DIFF_COMPARISON_H

#include "stack/config/redact.h"
#include "stackctl/common/config.h"
#include "stackctl/diff/diff.h"

typedef struct diff_comparison {
    job_context *job;
    job_context scratch; /* For the work on one field. */
    config_diff *diff;
    const diff_side *sides[2];
    stack__buffer path; /* To the values in hand. */
    const char *role;
    size_t steps;     /* What is left for ranking. Without any, nothing is found to be covered. */
    size_t text_size; /* Of the changes so far. */

    stack__redactor secrets; /* Of both sides; it has no placeholder until it is needed. */
    size_t uncompared;       /* Sensitive values that only one side holds. */
} diff_comparison;

/* A field's value on each side, the old one first. A value is NULL where its parent is absent. */
typedef struct field_pair {
    const stack_field *field;
    const stack_value *values[2], *parents[2];
    const char *prefix; /* What the names of a role's fields start with in `parents`. */
} field_pair;

/* ---- record.c ---- */

/* Adds a change at the path and role in hand. It copies the values. */
void record_change(diff_comparison *self, diff_change change);
/* The same for an item that only this side has. */
void record_item(diff_comparison *self, diff_change change, size_t side, stack__text item);
/* Wipes the scratch memory. */
void comparison_wipe_scratch(diff_comparison *self);

/* Steps through two maps together. Start with a zeroed struct. */
typedef struct map_walk {
    size_t next[2];
    stack__text key;
    const stack_value *values[2]; /* NULL on the side that lacks the key. */
} map_walk;
bool map_walk_next(map_walk *entries, const stack_value *const maps[2]);

/* ---- secrets.c ---- */

/* Puts "(sensitive)" in place of each secret of either side in the changes, once all are found. */
void comparison_hide_secrets(diff_comparison *self);
/* Whether two strings differ only because a side does not hold a secret. One may be NULL. */
bool comparison_is_withheld(diff_comparison *self, const stack_value *const values[2]);
/* Whether a secret was taken out of a side's value, or out of anything in it. */
bool side_has_gap(const diff_side *side, const stack_value *value);

/* ---- grants.c and policy.c: each compares one field that carries access ---- */

typedef void field_comparer(diff_comparison *self, const field_pair *versions);
field_comparer compare_aws_permissions, compare_aws_document, compare_aws_managed_policies,
    compare_aws_principals, compare_gcp_permissions, compare_gcp_policies, compare_gcp_role,
    compare_gcp_roles, compare_azure_actions, compare_azure_roles;

/* Compares two IAM policy documents, either of which may be empty. */
void compare_policies(diff_comparison *self, const stack__text documents[2]);

/* ---- unknown.c ---- */

void compare_unknown_keys(diff_comparison *self, string_list ignored);

#endif
