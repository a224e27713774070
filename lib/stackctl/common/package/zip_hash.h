/* The "h1:" hash of a provider's zip. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_ZIP_HASH_H
#define STACK_STACKCTL_COMMON_PACKAGE_ZIP_HASH_H

#include "stackctl/common/job.h"

/* Fails unless the file that Terraform would run is there and, outside Windows, executable. */
const char *zip_package_hash(job_context *job, const char *path, const char *type,
                             const char *platform);

typedef struct zip_hashes {
    const char *unpacked;     /* As above. */
    const char *with_folders; /* Terraform's hash of the zip itself counts folders' entries too. */
} zip_hashes;

/* The job keeps only the results, however many files the zip holds. */
bool zip_package_hashes(job_context *job, zip_hashes *hashes, const char *path, const char *type,
                        const char *platform);

#endif
