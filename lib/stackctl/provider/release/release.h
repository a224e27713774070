/* The files that a registry takes for one version of a provider. */
#ifndef STACK_STACKCTL_PROVIDER_RELEASE_RELEASE_H
#define STACK_STACKCTL_PROVIDER_RELEASE_RELEASE_H

#include "stackctl/common/strings.h"

typedef struct stack__release {
    stack__strings executables; /* Each "PATH" or "OS_ARCH=PATH". */
    stack__strings includes;    /* Files and folders for every zip. */
    const char *output;
    const char *version;     /* NULL to take it from the executables. */
    const char *protocol;    /* NULL for the SDK's. */
    const char *signing_key; /* NULL for no signature. */
    const char *passphrase_file;
    bool skips_version_check;

    /* Results. */
    const char *type;
    const char *fingerprint;
    stack__strings files;
    stack__strings lock_hashes; /* Sorted, as in a lock file. */
} stack__release;

/* Leaves `output` as it was unless every file could be made. */
bool stack__release_build(stack__job *job, stack__release *release);

#endif
