/* Who may read a registry. Terraform sends its token to the JSON routes but not for downloads,
 * so those routes hand out links that are signed and expire. */
#ifndef STACK_STACKCTL_REGISTRY_SERVE_ACCESS_H
#define STACK_STACKCTL_REGISTRY_SERVE_ACCESS_H

#include "stackctl/common/strings.h"

#include <stdint.h>

enum {
    LINK_SECONDS = 15 * 60
};

/* A zeroed struct lets everyone in. */
typedef struct registry_access {
    const char *token;
    unsigned char key[32]; /* Random, so that a link in a log says nothing about the token. */
} registry_access;

bool access_require_token(job_context *job, registry_access *access, const char *token_file);

/* `bearer` may be NULL. */
bool access_accepts_token(const registry_access *access, const char *bearer);

/* The query, with its "?", that opens `path` for a while; "" if everyone is let in. */
const char *access_query(job_context *job, const registry_access *access, const char *path,
                         int64_t now);

/* `expires` and `signature` come from the query, and may be NULL. */
bool access_accepts_link(job_context *job, const registry_access *access, const char *path,
                         const char *expires, const char *signature, int64_t now);

#endif
