/* What a review is told beside its two sides. */
#ifndef STACK_REVIEW_OPTIONS_H
#define STACK_REVIEW_OPTIONS_H

#include "stack/failure.h"
#include "stack/review/iam/policy.h"

typedef struct stack__catalog_entry {
    stack__text arn, document;
} stack__catalog_entry;

struct stack_review_options {
    stack__arena arena;
    stack__failure failure;        /* Of the first bad setting. */
    stack__text ceiling;           /* Checked JSON; `data` is NULL if there is none. */
    stack__catalog_entry *catalog; /* Sorted by ARN. */
    size_t catalog_count;
    stack__texts ignored_keys;
};

stack_status stack__review_options_check(const stack_review_options *options,
                                         stack__failure *failure);

/* ---- catalog.c ---- */

stack_status stack__catalog_read(stack_review_options *options, stack__text json,
                                 stack__failure *failure);
/* NULL if the catalog lacks it. */
const stack__catalog_entry *stack__catalog_find(const stack_review_options *options,
                                                stack__text arn);

/* ---- ceiling.c ---- */

typedef struct stack__patterns {
    stack__term *items;
    size_t count;
} stack__patterns;

/* Actions and roles, as GCP and Azure list them. */
typedef struct stack__allowance {
    stack__patterns allow, deny;
} stack__allowance;

/* The most that any role may hold. A zeroed struct allows nothing. */
typedef struct stack__ceiling {
    stack__policy aws_policy, azure_actions;
    stack__texts managed_policies; /* Sorted. */
    stack__patterns principals;
    bool trusts_own_account;
    stack__allowance gcp, azure;
    stack__texts urls, ignored_keys;
} stack__ceiling;

/* The result is in `iam->lasting`, and borrows the text. */
stack_status stack__ceiling_read(stack__iam *iam, stack__ceiling *ceiling, stack__text json,
                                 stack__failure *failure);

#endif
