/* Finds secrets in other text, and writes that text with a placeholder in place of each. */
#ifndef STACK_UTIL_BASE_REDACTOR_H
#define STACK_UTIL_BASE_REDACTOR_H

#include "util/base/arena.h"

#include <stdint.h>

enum {
    STACK__SHORTEST_COPY = 6, /* A shorter secret turns up in other text by chance. */
    /* A search takes a step or two for each byte, unless both secret and text repeat themselves. */
    STACK__REDACTOR_STEPS_PER_BYTE = 64,
    STACK__REDACTOR_MAX_RESULT = 192 * 1024 * 1024 /* The length must fit a stack_value. */
};

/* Start with only the first two members set. Add every secret, sort, redact, and check before using
 * any result. */
typedef struct stack__redactor {
    const char *placeholder; /* For a secret that is given none of its own. */
    /* For a server's words. It finds a secret in any case, and a short one where that is not part
     * of a word. It copies the secrets that it keeps. */
    bool is_loose;
    stack__arena arena; /* Holds the results too. */
    stack__buffer entries, scratch;
    unsigned char *expected; /* A Bloom filter, or NULL if any text may come. */
    unsigned char *starts;   /* How the sorted secrets start, so that most places need no search. */
    uint64_t searched, steps;
    bool is_over_limit;
} stack__redactor;

/* Promises that only the texts given here will be redacted. Secrets that are added afterwards then
 * cost no memory or sorting unless they may be in one of them. */
void stack__redactor_expect(stack__redactor *self, stack__text text);

/* Borrows both; `placeholder` may be NULL. The secret is also looked for as JSON and URLs escape
 * it. */
void stack__redactor_add(stack__redactor *self, stack__text secret, const char *placeholder);
void stack__redactor_sort(stack__redactor *self);

/* What a text is for, which decides how long a secret must be to count as copied there. */
typedef enum stack__text_use {
    STACK__USE_TEXT,
    STACK__USE_GRANT, /* As text, but a placeholder such as "1" must not pass for what it hides. */
    STACK__USE_NAME,  /* A module refers to it, and "password" may be a secret's default. */
    STACK__USE_PARAMETER /* As text, but it may be all of a secret of any length. */
} stack__text_use;

/* Gives `text` itself if it holds no secret. */
stack__text stack__redactor_apply(stack__redactor *self, stack__text text, stack__text_use use);

/* Likewise for the first `shown` bytes of a text. A secret that runs past them is found too. */
stack__text stack__redactor_apply_start(stack__redactor *self, stack__text text, size_t shown);

/* Whether memory ran out or a limit was reached, so that a secret may have been missed. */
bool stack__redactor_failed(const stack__redactor *self);
void stack__redactor_free(stack__redactor *self);

#endif
