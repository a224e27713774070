/* The registry folder, which docs/reference/formats.md describes. */
#ifndef STACK_STACKCTL_REGISTRY_REGISTRY_H
#define STACK_STACKCTL_REGISTRY_REGISTRY_H

#include "stackctl/common/job.h"

#define REGISTRY_MARKER "registry.json"
#define REGISTRY_PROVIDERS "providers"
#define REGISTRY_IMPORTED "imported"
#define REGISTRY_MODULES "modules"
#define REGISTRY_MIRROR "mirror"
#define REGISTRY_RECORD "release.json"
#define REGISTRY_MODULE_ARCHIVE "module.tar.gz"

/* A registry folder that this process alone may change. */
typedef struct registry_folder {
    const char *path;
    const char *staging; /* An empty folder in which to put a version together. */
    int lock;
} registry_folder;

/* Fails unless `path` is a registry in a format that this release knows. */
bool registry_check(job_context *job, const char *path);

/* Makes a missing or empty folder a registry, and waits for other publishers. */
bool registry_open(job_context *job, registry_folder *registry, const char *path);
void registry_close(registry_folder *registry);

/* `entry` is a version's folder within the registry, and `title` names it for the user. */
bool registry_check_free(job_context *job, const registry_folder *registry, const char *entry,
                         const char *title);

/* Publishes the staging folder as `entry`, in one step. */
bool registry_commit(job_context *job, const registry_folder *registry, const char *entry);

/* Within the registry, the folder of a version that came from a mirror. Its record is written last,
 * so it counts only once that is there. `provider` is "NAMESPACE/TYPE". */
const char *registry_imported(job_context *job, const char *host, const char *provider,
                              const char *version);

/* Adds to the mirror whatever it lacks of the provider "NAMESPACE/TYPE". */
bool registry_update_mirror(job_context *job, const registry_folder *registry,
                            const char *provider);

#endif
