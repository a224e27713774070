/* The files that a registry takes for one version of a provider. */
#ifndef STACK_STACKCTL_PROVIDER_RELEASE_RELEASE_H
#define STACK_STACKCTL_PROVIDER_RELEASE_RELEASE_H

#include "stackctl/common/strings.h"

typedef struct release_options {
    string_list executables; /* Each "PATH" or "OS_ARCH=PATH". */
    string_list includes;    /* Files and folders for every zip. */
    const char *output;
    const char *version;     /* NULL to take it from the executables. */
    const char *protocol;    /* NULL for the SDK's. */
    const char *signing_key; /* NULL for no signature. */
    const char *passphrase_file;
    bool skips_version_check;

    /* Results. */
    const char *type;
    const char *fingerprint;
    string_list files;
    string_list lock_hashes; /* Sorted, as in a lock file. */
} release_options;

/* Leaves `output` as it was unless every file could be made. */
bool release_build(job_context *job, release_options *release);

#endif
