/* Reading the listings in a folder that `terraform providers mirror` wrote. */
#ifndef STACK_STACKCTL_REGISTRY_PUBLISH_MIRROR_FOLDER_H
#define STACK_STACKCTL_REGISTRY_PUBLISH_MIRROR_FOLDER_H

#include "stackctl/common/strings.h"

typedef struct mirror_zip {
    const char *platform, *path;
    string_list h1, zh; /* The hashes that are listed for it, with their prefixes. */
} mirror_zip;

/* Its names are checked, and so are safe in a path. */
typedef struct mirror_version {
    const char *host, *provider, *version; /* The second is "NAMESPACE/TYPE". */
    mirror_zip *zips;
    size_t zip_count;
} mirror_version;

typedef struct mirror_folder {
    mirror_version *versions; /* Those of one provider stand together. */
    size_t count;
} mirror_folder;

/* Opens no zip. Fails unless there is at least one. */
bool mirror_folder_read(job_context *job, mirror_folder *found, const char *path);

#endif
