/* Sets of names and patterns, such as a statement's actions. */
#ifndef STACK_STACKCTL_DIFF_TERMS_H
#define STACK_STACKCTL_DIFF_TERMS_H

#include "stackctl/common/job.h"

typedef enum term_syntax {
    SYNTAX_EXACT,
    SYNTAX_ANY_CASE,
    SYNTAX_AZURE_ACTION, /* In any case, with `*`. */
    SYNTAX_AWS_ACTION,   /* In any case, with `*` and `?`. */
    SYNTAX_AWS_RESOURCE  /* With `*`, `?` and policy variables. */
} term_syntax;

typedef struct policy_term {
    stack__text key;  /* What is compared. */
    stack__text text; /* What is shown. */
} policy_term;

/* Add every term, sort, then search. It borrows the text. */
typedef struct term_set {
    term_syntax syntax;
    policy_term *items;
    size_t count;
} term_set;

policy_term term_make(job_context *job, stack__text text, term_syntax syntax);
void terms_add(job_context *job, term_set *terms, stack__text text);
/* Also drops repeats. */
void terms_sort(term_set *terms);
bool terms_has(const term_set *terms, stack__text key);

bool term_has_variable(stack__text text);

/* Takes `cost` from what is left; false if that is too little. */
bool budget_spend(size_t *steps, size_t cost);

/* True only if one of `terms` certainly matches all that `key` does, and `steps` lasted. */
bool terms_cover(const term_set *terms, stack__text key, size_t *steps);

#endif
