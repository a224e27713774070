/* Sets of names and patterns, such as a statement's actions. */
#ifndef STACK_STACKCTL_DIFF_TERMS_H
#define STACK_STACKCTL_DIFF_TERMS_H

#include "stackctl/common/job.h"

typedef enum stack__syntax {
    STACK__EXACT,
    STACK__ANY_CASE,
    STACK__AZURE_ACTION, /* In any case, with `*`. */
    STACK__AWS_ACTION,   /* In any case, with `*` and `?`. */
    STACK__AWS_RESOURCE  /* With `*`, `?` and policy variables. */
} stack__syntax;

typedef struct stack__term {
    stack__text key;  /* What is compared. */
    stack__text text; /* What is shown. */
} stack__term;

/* Add every term, sort, then search. It borrows the text. */
typedef struct stack__terms {
    stack__syntax syntax;
    stack__term *items;
    size_t count;
} stack__terms;

stack__term stack__term_make(stack__job *job, stack__text text, stack__syntax syntax);
void stack__terms_add(stack__job *job, stack__terms *terms, stack__text text);
/* Also drops repeats. */
void stack__terms_sort(stack__terms *terms);
bool stack__terms_has(const stack__terms *terms, stack__text key);

bool stack__has_variable(stack__text text);

/* Takes `cost` from what is left; false if that is too little. */
bool stack__spend(size_t *steps, size_t cost);

/* True only if one of `terms` certainly matches all that `key` does, and `steps` lasted. */
bool stack__terms_cover(const stack__terms *terms, stack__text key, size_t *steps);

#endif
