/* Lists and sets of text in a job's memory. A zeroed struct is empty. */
#ifndef STACK_STACKCTL_COMMON_STRINGS_H
#define STACK_STACKCTL_COMMON_STRINGS_H

#include "stackctl/common/job.h"

typedef struct stack__strings {
    const char **items;
    size_t count;
} stack__strings;

/* Borrows `text`. */
bool stack__strings_add(stack__job *job, stack__strings *list, const char *text);
void stack__strings_sort(stack__strings *list);
bool stack__strings_has(const stack__strings *list, const char *text);
const char *stack__strings_join(stack__job *job, const stack__strings *list, const char *between);

/* Splits at every `separator`; empty pieces are kept. */
bool stack__strings_split(stack__job *job, stack__strings *pieces, const char *text,
                          char separator);

/* Add every name, sort, then search. Names are copied, and may hold NUL. */
typedef struct stack__name_set {
    stack__text *names;
    size_t count;
} stack__name_set;

void stack__name_set_add(stack__job *job, stack__name_set *set, const char *name, size_t length);
void stack__name_set_sort(stack__name_set *set);
bool stack__name_set_has(const stack__name_set *set, const char *name, size_t length);

#endif
