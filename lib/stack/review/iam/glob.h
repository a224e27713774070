/* Patterns with wildcards and policy variables. Plain text is a pattern that has none. */
#ifndef STACK_REVIEW_IAM_GLOB_H
#define STACK_REVIEW_IAM_GLOB_H

#include "stack/review/iam/context.h"
#include "util/base/buffer.h"

#include <stdint.h>

/* A letter is a code point or one of these. Those "in part" do not match a colon. */
enum {
    STACK__GLOB_ONE = 0x110000,
    STACK__GLOB_ONE_IN_PART,
    STACK__GLOB_STAR,
    STACK__GLOB_STAR_IN_PART,
    STACK__GLOB_END,
    STACK__GLOB_VARIABLE,          /* Plus its place among the context's variables. */
    STACK__GLOB_ANY_CASE = 1 << 30 /* A flag on an ASCII letter or a variable. */
};

/* No star follows another, and STACK__GLOB_END follows the last letter. */
typedef struct stack__glob {
    const uint32_t *letters;
    size_t length;
} stack__glob;

typedef enum stack__syntax {
    STACK__SYNTAX_EXACT,
    STACK__SYNTAX_ANY_CASE,
    STACK__SYNTAX_STARS,
    STACK__SYNTAX_AZURE_ACTION, /* In any case, with `*`. */
    STACK__SYNTAX_AWS_ACTION,   /* In any case, with `*` and `?`. */
    STACK__SYNTAX_STRING_LIKE,  /* With `*` and `?`. */
    STACK__SYNTAX_ARN_LIKE,     /* The same, but the six parts are matched one by one. */
    STACK__SYNTAX_RESOURCE      /* The same, but only a star that ends a part passes a colon. */
} stack__syntax;

/* A pattern, and how it was written. */
typedef struct stack__term {
    stack__text text;
    stack__glob glob;
} stack__term;

/* ${...} is a variable only if `variables` is not NULL. False if memory runs out, or there are too
 * many variables. */
bool stack__glob_compile(stack__arena *arena, stack__glob *glob, stack__text text,
                         stack__syntax syntax, stack__iam *variables);

static inline bool stack__letter_is_star(uint32_t letter)
{
    return letter == STACK__GLOB_STAR || letter == STACK__GLOB_STAR_IN_PART;
}

static inline bool stack__letter_is_wildcard(uint32_t letter)
{
    return letter >= STACK__GLOB_ONE && letter <= STACK__GLOB_STAR_IN_PART;
}

static inline uint32_t stack__letter_bare(uint32_t letter)
{
    return letter & ~(uint32_t)STACK__GLOB_ANY_CASE;
}

static inline bool stack__letter_is_variable(uint32_t letter)
{
    return stack__letter_bare(letter) >= STACK__GLOB_VARIABLE;
}

/* Without its flag, and in lower case. */
static inline uint32_t stack__letter_fold(uint32_t letter)
{
    letter = stack__letter_bare(letter);
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Whether `outer` matches all that `inner` stands for, whatever the values of variables are. */
bool stack__letter_covers(uint32_t outer, uint32_t inner);
/* The same for patterns. For plain text it is exact; otherwise false proves nothing. It is also
 * false once the steps have run out. */
bool stack__glob_covers(stack__glob outer, stack__glob inner, size_t *steps);

/* 0 for two that are the same but for a case that does not matter. */
int stack__glob_order(stack__glob a, stack__glob b);
bool stack__glob_has_wildcard(stack__glob glob);
bool stack__glob_has_variable(stack__glob glob);
/* Whether it is one star. */
bool stack__glob_is_everything(stack__glob glob);
/* For plain text. */
void stack__glob_write(stack__buffer *out, stack__glob text);

/* ---- glob_search.c ---- */

/* Text must match one of these terms, or, if they are not wanted, none. */
typedef struct stack__glob_demand {
    const stack__term *terms;
    size_t count;
    bool is_wanted;
} stack__glob_demand;

/* Looks for text that meets every demand. A variable may stand in it as one letter. */
stack__answer stack__glob_find(stack__iam *iam, stack__glob *found,
                               const stack__glob_demand *demands, size_t count);

#endif
