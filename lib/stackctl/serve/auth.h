/* Who may use the generation 2 routes. Threads may share one. */
#ifndef STACK_STACKCTL_SERVE_AUTH_H
#define STACK_STACKCTL_SERVE_AUTH_H

#include "stackctl/common/job.h"

#include <stdint.h>

/* Accepted tokens, one to a line. The file wins, and is read at each use so that it can change. */
typedef struct token_list {
    const char *file;
    const char *text;
} token_list;

/* Fails unless the file, if there is one, can be read and is not blank. */
bool token_list_check(job_context *job, const token_list *list);
/* Fails as the check does, since a file that is half saved says nothing about a token. */
bool token_list_has(job_context *job, const token_list *list, const char *token, bool *found);

const char *token_list_first(job_context *job, const token_list *list);

/* 32 hexadecimal digits that nobody can guess. */
const char *random_id(job_context *job);

/* API tokens that the OIDC exchange has given out. They live in memory only. */
typedef struct token_issuer token_issuer;

enum {
    ISSUED_TOKEN_SIZE = 49,
    ORG_ID_SIZE = 128,
    MAX_ISSUED_TOKENS = 4096 /* One more ends the oldest. */
};

token_issuer *issuer_new(void);
void issuer_free(token_issuer *issuer);

/* False if `org_id` is too long, or the system has no randomness. Times are stack__clock_now_ms. */
bool issuer_issue(token_issuer *issuer, char token[ISSUED_TOKEN_SIZE], const char *org_id,
                  int64_t expires_ms);
/* Remembers an ID token by its SHA-256, in hexadecimal. False if it is among the last
 * MAX_ISSUED_TOKENS that were spent. */
bool issuer_spend(token_issuer *issuer, const char *sha256);
/* Whether the token is still good, and for which organisation. */
bool issuer_check(token_issuer *issuer, char org_id[ORG_ID_SIZE], const char *token,
                  int64_t now_ms);

#endif
