/* What the policies of one review share: memory, a budget of work, and their variables. */
#ifndef STACK_REVIEW_IAM_CONTEXT_H
#define STACK_REVIEW_IAM_CONTEXT_H

#include "util/base/arena.h"
#include "util/base/text.h"

typedef enum stack__answer {
    STACK__ANSWER_NONE,  /* It is proven that there is none. */
    STACK__ANSWER_FOUND, /* One is at hand. */
    STACK__ANSWER_UNSURE
} stack__answer;

/* Start with only `steps` set. */
typedef struct stack__iam {
    stack__arena lasting;   /* For as long as the review. */
    stack__arena search;    /* For one search, and its result. */
    size_t steps;           /* What is left. Without any, every answer is unsure. */
    stack__text *variables; /* What stands between the braces of each ${...}. */
    size_t variable_count;
    bool lacked_memory; /* An earlier search did. */
} stack__iam;

/* Takes `cost` from what is left; false if that is too little. */
static inline bool stack__budget_spend(size_t *steps, size_t cost)
{
    bool enough = cost < *steps;
    *steps = enough ? *steps - cost : 0;
    return enough;
}

/* An array for the search in hand. It is paid for, so the budget bounds memory too. A failure
 * ends the budget. */
static inline void *stack__iam_array(stack__iam *iam, size_t count, size_t size)
{
    void *items = NULL;
    if (stack__budget_spend(&iam->steps, 1 + count * size / 2))
        items = stack__arena_array(&iam->search, count ? count : 1, size);
    if (!items)
        iam->steps = 0;
    return items;
}

#endif
