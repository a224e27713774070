/* Reviewing configs, for a caller that knows more of them than stack_review_configs is told. */
#ifndef STACK_REVIEW_CONFIGS_CONFIGS_H
#define STACK_REVIEW_CONFIGS_CONFIGS_H

#include "stack/review/review.h"

/* What stands for a secret in a fixture starts with this. */
#define STACK__FIXTURE_PLACEHOLDER "placeholder"
/* The words that stand for a secret that is a number, a boolean or JSON. */
#define STACK__FIXTURE_TYPED_PLACEHOLDERS "1 false {} []"
/* Of the phone_home_url in every fixture and mock. */
#define STACK__FIXTURE_ORIGIN "https://" STACK__FIXTURE_PLACEHOLDER ".invalid"

typedef struct stack__review_side {
    const stack_config *config; /* The old one is NULL for a list. */
    bool omits_secrets;         /* It lacks even the keys of its sensitive values. */
    bool drops_unknown_keys;    /* It has only what a provider passed on to its module. */
    bool is_not_applied;        /* It was read, but another version is in force. */
} stack__review_side;

stack_status stack__review_sides(stack_review **review, const stack__review_side sides[2],
                                 const stack_review_options *options, stack__failure *failure);

#endif
