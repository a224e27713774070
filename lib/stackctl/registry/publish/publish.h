/* Adding a version to a registry folder. It appears whole or not at all. */
#ifndef STACK_STACKCTL_REGISTRY_PUBLISH_PUBLISH_H
#define STACK_STACKCTL_REGISTRY_PUBLISH_PUBLISH_H

#include "stackctl/common/strings.h"

typedef struct provider_publication {
    const char *registry;
    const char *address;
    const char *release;    /* A release's folder, or its SHA256SUMS file. */
    const char *public_key; /* NULL for the key file of the release. */
    const char *new_key;    /* The fingerprint of a key that may differ from the last; or NULL. */
    string_list only;       /* The platforms to publish; none for all. */

    /* Results. */
    const char *version, *fingerprint;
    string_list platforms;
} provider_publication;

bool publish_provider(job_context *job, provider_publication *publication);

typedef struct module_publication {
    const char *registry;
    const char *address, *version; /* Both are normalised in place. */
    const char *folder;

    size_t file_count; /* The result. */
} module_publication;

bool publish_module(job_context *job, module_publication *publication);

typedef struct mirror_publication {
    const char *registry;
    const char *folder; /* What `terraform providers mirror` wrote. */

    /* Results, each as "HOST/NAMESPACE/TYPE VERSION for PLATFORM, PLATFORM". */
    string_list added, present;
} mirror_publication;

/* Adds nothing unless every package is sound. */
bool publish_mirror(job_context *job, mirror_publication *publication);

#endif
