/* The credentials file, which docs/reference/formats.md describes. Its entries are their users' own
 * JSON and come back as they were stored, so jansson, which refuses some numbers, does not read it.
 */
#ifndef STACK_STACKCTL_CREDENTIALS_STORE_H
#define STACK_STACKCTL_CREDENTIALS_STORE_H

#include "stackctl/common/job.h"
#include "util/base/json.h"

enum {
    MAX_CREDENTIALS = 64 * 1024
};

/* Leaves `credentials` absent for an unknown host. */
bool credentials_get(job_context *job, stack__json *credentials, const char *path,
                     const char *host);

/* Absent `credentials` forget the host. A file that cannot be understood is never replaced. */
bool credentials_set(job_context *job, const char *path, const char *host, stack__json credentials);

#endif
