/* Reading the listings in a folder that `terraform providers mirror` wrote. */
#ifndef STACK_STACKCTL_REGISTRY_PUBLISH_MIRROR_FOLDER_H
#define STACK_STACKCTL_REGISTRY_PUBLISH_MIRROR_FOLDER_H

#include "stackctl/common/strings.h"

typedef struct stack__mirror_zip {
    const char *platform, *path;
    stack__strings h1, zh; /* The hashes that are listed for it, with their prefixes. */
} stack__mirror_zip;

/* Its names are checked, and so are safe in a path. */
typedef struct stack__mirror_version {
    const char *host, *provider, *version; /* The second is "NAMESPACE/TYPE". */
    stack__mirror_zip *zips;
    size_t zip_count;
} stack__mirror_version;

typedef struct stack__mirror_folder {
    stack__mirror_version *versions; /* Those of one provider stand together. */
    size_t count;
} stack__mirror_folder;

/* Opens no zip. Fails unless there is at least one. */
bool stack__mirror_folder_read(stack__job *job, stack__mirror_folder *found, const char *path);

#endif
