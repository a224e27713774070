/* The keys of a config, found by what is left of them in a variable's name. */
#ifndef STACK_TOOL_DIFF_PRINTED_SPELLINGS_H
#define STACK_TOOL_DIFF_PRINTED_SPELLINGS_H

#include "tool/common/job.h"

#include <stack/stack.h>

typedef struct stack__spelling {
    stack__text stem; /* What the key adds to a variable's name, such as _DB_HOST for db-host. */
    stack__text key;
    const stack_value *value; /* What the key leads to in its config. */
    bool is_ambiguous;        /* Another key has the same stem. */
    bool is_used;             /* For the caller. */
} stack__spelling;

/* Add every key, sort, then search. A zeroed struct is empty. */
typedef struct stack__spellings {
    stack__spelling *items;
    size_t count;
} stack__spellings;

/* Borrows `key`, which a NUL follows. */
void stack__spellings_add(stack__job *job, stack__spellings *known, stack__text key,
                          const stack_value *value);
void stack__spellings_sort(stack__spellings *known);
stack__spelling *stack__spellings_find(const stack__spellings *known, stack__text stem);

stack__text stack__stem_of(stack__job *job, stack__text key);

#endif
