/* What the parts of a comparison share. */
#ifndef STACK_STACKCTL_DIFF_COMPARISON_H
#define STACK_STACKCTL_DIFF_COMPARISON_H

#include "stack/config/redact.h"
#include "stackctl/common/config.h"
#include "stackctl/diff/diff.h"

typedef struct stack__comparison {
    stack__job *job;
    stack__job scratch; /* For the work on one field. */
    stack__diff *diff;
    const stack__side *sides[2];
    stack__buffer path; /* To the values in hand. */
    const char *role;
    size_t steps;     /* What is left for ranking. Without any, nothing is found to be covered. */
    size_t text_size; /* Of the changes so far. */

    stack__redactor secrets; /* Of both sides; it has no placeholder until it is needed. */
    size_t uncompared;       /* Sensitive values that only one side holds. */
} stack__comparison;

/* A field's value on each side, the old one first. A value is NULL where its parent is absent. */
typedef struct stack__versions {
    const stack_field *field;
    const stack_value *values[2], *parents[2];
    const char *prefix; /* What the names of a role's fields start with in `parents`. */
} stack__versions;

/* ---- record.c ---- */

/* Adds a change at the path and role in hand. It copies the values. */
void stack__record_change(stack__comparison *self, stack__change change);
/* The same for an item that only this side has. */
void stack__record_item(stack__comparison *self, stack__change change, size_t side,
                        stack__text item);
/* Wipes the scratch memory. */
void stack__comparison_tidy(stack__comparison *self);

/* Steps through two maps together. Start with a zeroed struct. */
typedef struct stack__entries {
    size_t next[2];
    stack__text key;
    const stack_value *values[2]; /* NULL on the side that lacks the key. */
} stack__entries;
bool stack__entries_next(stack__entries *entries, const stack_value *const maps[2]);

/* ---- secrets.c ---- */

/* Puts "(sensitive)" in place of each secret of either side in the changes, once all are found. */
void stack__hide_secrets(stack__comparison *self);
/* Whether two strings differ only because a side does not hold a secret. One may be NULL. */
bool stack__is_withheld(stack__comparison *self, const stack_value *const values[2]);
/* Whether a secret was taken out of a side's value, or out of anything in it. */
bool stack__has_gap(const stack__side *side, const stack_value *value);

/* ---- grants.c and policy.c: each compares one field that carries access ---- */

typedef void stack__field_comparer(stack__comparison *self, const stack__versions *versions);
stack__field_comparer stack__compare_aws_permissions, stack__compare_aws_document,
    stack__compare_aws_managed_policies, stack__compare_aws_principals,
    stack__compare_gcp_permissions, stack__compare_gcp_policies, stack__compare_gcp_role,
    stack__compare_gcp_roles, stack__compare_azure_actions, stack__compare_azure_roles;

/* Compares two IAM policy documents, either of which may be empty. */
void stack__compare_policies(stack__comparison *self, const stack__text documents[2]);

/* ---- unknown.c ---- */

void stack__compare_unknown_keys(stack__comparison *self, stack__strings ignored);

#endif
