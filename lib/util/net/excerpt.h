/* Quoting a server or libcurl without repeating a secret that they echo. */
#ifndef STACK_UTIL_NET_EXCERPT_H
#define STACK_UTIL_NET_EXCERPT_H

#include "util/base/redactor.h"

enum {
    STACK__EXCERPT_SIZE = 512
};

/* Makes a redactor for excerpts of any parts of `source`. Add the secrets and sort them, quote, and
 * then free it. */
void stack__excerpt_start(stack__redactor *secrets, stack__text source);

/* Writes the start of `text` on one line, or nothing if a secret may have been missed. A lack of
 * memory shows in `arena`, and an earlier one there counts too. */
void stack__excerpt_quote(char out[STACK__EXCERPT_SIZE], stack__arena *arena,
                          stack__redactor *secrets, stack__text text);

#endif
