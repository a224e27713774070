/* Generation 2 credentials. Tokens are in the call's arena, and hidden from its messages. */
#ifndef STACK_AUTH_AUTH_H
#define STACK_AUTH_AUTH_H

#include "stack/call.h"

typedef struct stack__token {
    const char *text;
    bool reused; /* From an earlier exchange, so a new one may succeed where this is refused. */
} stack__token;

/* The API token from the first source that is set. */
stack_status stack__auth_token(stack__token *token, stack__call *call);

/* After a 401 for `token`: whether its source has another, which then takes its place. If not, the
 * call keeps its failure, or has that of getting the other. */
bool stack__auth_replace(stack__token *token, stack__call *call);

/* A token given as text, or else read from `path`. `name` is the setting that gave it. */
stack_status stack__token_take(const char **token, stack__call *call, const char *name,
                               const char *text, size_t length);
stack_status stack__token_read(const char **token, stack__call *call, const char *name,
                               const char *path);

/* A token from the caller's callback. `refused` is the one that the server turned down, or NULL. */
stack_status stack__token_ask(const char **token, stack__call *call, const char *name,
                              const stack__token_supplier *supplier, const char *refused);

/* After a 401 for `*token`, which came from `path` or, if that is NULL, from `supplier`: whether
 * that now has another. If so, `*token` is the new one and the call's failure is cleared. */
bool stack__token_rotated(const char **token, stack__call *call, const char *name, const char *path,
                          const stack__token_supplier *supplier);

/* Trades an ID token for an API token, with retries. `lifetime_ms` is INT32_MAX at most, and that
 * if the server names no expiry. */
stack_status stack__oidc_exchange(const char **token, int64_t *lifetime_ms, stack__call *call);

#endif
