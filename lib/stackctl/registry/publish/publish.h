/* Adding a version to a registry folder. It appears whole or not at all. */
#ifndef STACK_STACKCTL_REGISTRY_PUBLISH_PUBLISH_H
#define STACK_STACKCTL_REGISTRY_PUBLISH_PUBLISH_H

#include "stackctl/common/strings.h"

typedef struct stack__provider_publication {
    const char *registry;
    const char *address;
    const char *release;    /* A release's folder, or its SHA256SUMS file. */
    const char *public_key; /* NULL for the key file of the release. */
    const char *new_key;    /* The fingerprint of a key that may differ from the last; or NULL. */
    stack__strings only;    /* The platforms to publish; none for all. */

    /* Results. */
    const char *version, *fingerprint;
    stack__strings platforms;
} stack__provider_publication;

bool stack__publish_provider(stack__job *job, stack__provider_publication *publication);

typedef struct stack__module_publication {
    const char *registry;
    const char *address, *version; /* Both are normalised in place. */
    const char *folder;

    size_t file_count; /* The result. */
} stack__module_publication;

bool stack__publish_module(stack__job *job, stack__module_publication *publication);

typedef struct stack__mirror_publication {
    const char *registry;
    const char *folder; /* What `terraform providers mirror` wrote. */

    /* Results, each as "HOST/NAMESPACE/TYPE VERSION for PLATFORM, PLATFORM". */
    stack__strings added, present;
} stack__mirror_publication;

/* Adds nothing unless every package is sound. */
bool stack__publish_mirror(stack__job *job, stack__mirror_publication *publication);

#endif
