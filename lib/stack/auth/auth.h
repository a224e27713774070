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

/* Drops the exchanged token if it still is `refused`. */
void stack__auth_forget(stack_client *client, const char *refused);

/* A token given as text, or else read from `path`. `name` is the setting that gave it. */
stack_status stack__token_take(const char **token, stack__call *call, const char *name,
                               const char *text, size_t length);
stack_status stack__token_read(const char **token, stack__call *call, const char *name,
                               const char *path);

/* Trades an ID token for an API token, with retries. `lifetime_ms` is INT32_MAX at most, and that
 * if the server names no expiry. */
stack_status stack__oidc_exchange(const char **token, int64_t *lifetime_ms, stack__call *call);

/* Seconds since 1970 of an RFC 3339 time. */
bool stack__parse_timestamp(int64_t *seconds, const char *text);

#endif
