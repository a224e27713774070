/* Who may use the generation 2 routes. Threads may share one. */
#ifndef STACK_STACKCTL_SERVE_AUTH_H
#define STACK_STACKCTL_SERVE_AUTH_H

#include "stackctl/common/job.h"

#include <stdint.h>

/* Accepted tokens, one to a line. The file wins, and is read at each use so that it can change. */
typedef struct stack__token_list {
    const char *file;
    const char *text;
} stack__token_list;

/* Fails unless the file, if there is one, can be read and is not blank. */
bool stack__token_list_check(stack__job *job, const stack__token_list *list);
/* Fails as the check does, since a file that is half saved says nothing about a token. */
bool stack__token_list_has(stack__job *job, const stack__token_list *list, const char *token,
                           bool *found);

const char *stack__token_list_first(stack__job *job, const stack__token_list *list);

/* 32 hexadecimal digits that nobody can guess. */
const char *stack__random_id(stack__job *job);

/* API tokens that the OIDC exchange has given out. They live in memory only. */
typedef struct stack__issuer stack__issuer;

enum {
    STACK__ISSUED_TOKEN_SIZE = 49,
    STACK__ORG_ID_SIZE = 128,
    STACK__MAX_ISSUED_TOKENS = 4096 /* One more ends the oldest. */
};

stack__issuer *stack__issuer_new(void);
void stack__issuer_free(stack__issuer *issuer);

/* False if `org_id` is too long, or the system has no randomness. Times are stack__now_ms. */
bool stack__issuer_issue(stack__issuer *issuer, char token[STACK__ISSUED_TOKEN_SIZE],
                         const char *org_id, int64_t expires_ms);
/* Remembers an ID token by its SHA-256, in hexadecimal. False if it is among the last
 * STACK__MAX_ISSUED_TOKENS that were spent. */
bool stack__issuer_spend(stack__issuer *issuer, const char *sha256);
/* Whether the token is still good, and for which organisation. */
bool stack__issuer_check(stack__issuer *issuer, char org_id[STACK__ORG_ID_SIZE], const char *token,
                         int64_t now_ms);

#endif
