/* Finds secrets in other text, and writes that text with a placeholder in place of each. */
#ifndef STACK_TOOL_FORMATS_REDACT_H
#define STACK_TOOL_FORMATS_REDACT_H

#include "tool/common/job.h"

#define STACK__PLACEHOLDER "placeholder"
#define STACK__PLACEHOLDER_CREDENTIAL STACK__PLACEHOLDER "-credential"

/* Start with only `job` set; add every secret, sort, then redact. */
typedef struct stack__redactor {
    stack__job *job;
    struct stack__redaction *entries;
    size_t count;
} stack__redactor;

/* Borrows both. The secret is also looked for as JSON and URLs escape it. */
void stack__redactor_add(stack__redactor *self, stack__text secret, const char *placeholder);
/* Adds what serves as a credential in each URL in `text`: a password, a phone-home id, and the
 * value of a parameter that is named like a signature or a token. */
void stack__redactor_add_from_urls(stack__redactor *self, stack__text text);
void stack__redactor_sort(stack__redactor *self);

/* Replaces the secrets of at least `shortest` bytes, which is not 0. Gives `text` itself if it
 * holds none. */
stack__text stack__redact(const stack__redactor *self, stack__text text, size_t shortest);

/* The placeholder for a secret that is all of `text`, or NULL. */
const char *stack__redactor_find(const stack__redactor *self, stack__text text);

#endif
