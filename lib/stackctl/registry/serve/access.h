/* Who may read a registry. Terraform sends its token to the JSON routes but not for downloads,
 * so those routes hand out links that are signed and expire. */
#ifndef STACK_STACKCTL_REGISTRY_SERVE_ACCESS_H
#define STACK_STACKCTL_REGISTRY_SERVE_ACCESS_H

#include "stackctl/common/strings.h"

#include <stdint.h>

enum {
    STACK__LINK_SECONDS = 15 * 60
};

/* A zeroed struct lets everyone in. */
typedef struct stack__access {
    const char *token;
    unsigned char key[32]; /* Random, so that a link in a log says nothing about the token. */
} stack__access;

bool stack__access_require_token(stack__job *job, stack__access *access, const char *token_file);

/* `bearer` may be NULL. */
bool stack__access_accepts_token(const stack__access *access, const char *bearer);

/* The query, with its "?", that opens `path` for a while; "" if everyone is let in. */
const char *stack__access_query(stack__job *job, const stack__access *access, const char *path,
                                int64_t now);

/* `expires` and `signature` come from the query, and may be NULL. */
bool stack__access_accepts_link(stack__job *job, const stack__access *access, const char *path,
                                const char *expires, const char *signature, int64_t now);

#endif
