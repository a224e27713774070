/* Storing the text that a client or a request is given. */
#ifndef STACK_SETTING_H
#define STACK_SETTING_H

#include "stack/failure.h"

enum {
    /* The most that a setting or a token file may take. */
    STACK__MAX_SETTING = 64 * 1024,
    STACK__MAX_PEM_MIB = 16
};

/* Stores a trimmed copy of `value`, or NULL if it is blank, and wipes the old one. `first_failure`
 * is written only if it holds no failure yet. */
void stack__setting_store_text(char **setting, const char *name, const char *value,
                               stack__failure *first_failure);

/* Likewise for PEM text, which is not trimmed. Only NULL unsets it. */
void stack__setting_store_pem(stack__buffer *setting, const char *name, stack__text pem,
                              stack__failure *first_failure);

/* Copies `failure` unless `first_failure` already holds a failure. */
void stack__failure_keep_first(stack__failure *first_failure, const stack__failure *failure);

#endif
