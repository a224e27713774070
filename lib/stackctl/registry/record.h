/* release.json: what the registry knows about one version of a provider. */
#ifndef STACK_STACKCTL_REGISTRY_RECORD_H
#define STACK_STACKCTL_REGISTRY_RECORD_H

#include "stackctl/common/document.h"

typedef struct stack__record_package {
    const char *os, *arch, *file_name, *sha256, *h1;
} stack__record_package;

typedef struct stack__record {
    stack__strings protocols, mirror_hosts;
    stack__record_package *packages;
    size_t package_count;
} stack__record;

bool stack__record_add_package(stack__job *job, stack__record *record,
                               const stack__record_package *package);
bool stack__record_save(stack__job *job, const char *path, const stack__record *record);

/* Takes the reference to `document`, which is NULL if it could not be read. Hosts and file names
 * are checked, since they become paths. */
bool stack__record_take(stack__job *job, stack__record *record, json_t *document,
                        const char *origin);

/* Reads the one in a version's folder. */
bool stack__record_read(stack__job *job, stack__record *record, const char *folder);

/* The network mirror's VERSION.json. `urls` has one entry for each package. */
json_t *stack__record_mirror_listing(stack__job *job, const stack__record *record,
                                     const stack__strings *urls);

#endif
