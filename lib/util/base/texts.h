/* A list of borrowed texts in an arena. A zeroed struct is empty. */
#ifndef STACK_UTIL_BASE_TEXTS_H
#define STACK_UTIL_BASE_TEXTS_H

#include "util/base/arena.h"
#include "util/base/text.h"

typedef struct stack__texts {
    stack__text *items;
    size_t count;
} stack__texts;

/* A lack of memory shows in the arena. */
void stack__texts_add(stack__arena *arena, stack__texts *texts, stack__text text);
/* Also drops repeats. Nothing is added after it. */
void stack__texts_sort(stack__texts *texts);
/* For a sorted list. */
bool stack__texts_have(stack__texts texts, stack__text text);

#endif
