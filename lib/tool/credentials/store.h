/* The credentials file, which docs/registry.md describes. */
#ifndef STACK_TOOL_CREDENTIALS_STORE_H
#define STACK_TOOL_CREDENTIALS_STORE_H

#include "base/json.h"
#include "tool/common/job.h"

enum {
    MAX_CREDENTIALS_SIZE = 64 * 1024
};

/* Leaves `credentials` absent for an unknown host. */
bool store_get(stack__job *job, stack__json *credentials, const char *path, const char *host);

/* Absent `credentials` forget the host. A file that cannot be understood is never replaced. */
bool store_set(stack__job *job, const char *path, const char *host, stack__json credentials);

#endif
