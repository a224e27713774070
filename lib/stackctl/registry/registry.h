/* The registry folder, which docs/registry.md describes. */
#ifndef STACK_STACKCTL_REGISTRY_REGISTRY_H
#define STACK_STACKCTL_REGISTRY_REGISTRY_H

#include "stackctl/common/job.h"

#define STACK__REGISTRY_MARKER "registry.json"
#define STACK__REGISTRY_PROVIDERS "providers"
#define STACK__REGISTRY_IMPORTED "imported"
#define STACK__REGISTRY_MODULES "modules"
#define STACK__REGISTRY_MIRROR "mirror"
#define STACK__REGISTRY_RECORD "release.json"
#define STACK__REGISTRY_MODULE_ARCHIVE "module.tar.gz"

/* A registry folder that this process alone may change. */
typedef struct stack__registry {
    const char *path;
    const char *staging; /* An empty folder in which to put a version together. */
    int lock;
} stack__registry;

/* Fails unless `path` is a registry in a format that this release knows. */
bool stack__registry_check(stack__job *job, const char *path);

/* Makes a missing or empty folder a registry, and waits for other publishers. */
bool stack__registry_open(stack__job *job, stack__registry *registry, const char *path);
void stack__registry_close(stack__registry *registry);

/* `entry` is a version's folder within the registry, and `title` names it for the user. */
bool stack__registry_check_free(stack__job *job, const stack__registry *registry, const char *entry,
                                const char *title);

/* Publishes the staging folder as `entry`, in one step. */
bool stack__registry_commit(stack__job *job, const stack__registry *registry, const char *entry);

/* Within the registry, the folder of a version that came from a mirror. Its record is written last,
 * so it counts only once that is there. `provider` is "NAMESPACE/TYPE". */
const char *stack__registry_imported(stack__job *job, const char *host, const char *provider,
                                     const char *version);

/* Adds to the mirror whatever it lacks of the provider "NAMESPACE/TYPE". */
bool stack__registry_update_mirror(stack__job *job, const stack__registry *registry,
                                   const char *provider);

#endif
