/* Archives whose bytes depend only on the files' names, contents and execute bits. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_PACK_H
#define STACK_STACKCTL_COMMON_PACKAGE_PACK_H

#include "stackctl/common/package/tree.h"

typedef enum pack_format {
    PACK_ZIP,
    PACK_TAR_GZ
} pack_format;

/* Sorts the tree and writes it to a new file. */
bool pack_tree(job_context *job, const char *path, pack_format format, file_tree *tree);

/* The "h1:" hash of a provider's zip. Fails unless the file that Terraform would run is there
 * and, outside Windows, executable. */
const char *zip_package_hash(job_context *job, const char *path, const char *type,
                             const char *platform);

typedef struct zip_hashes {
    const char *unpacked;     /* As above. */
    const char *with_folders; /* Terraform's hash of the zip itself counts folders' entries too. */
} zip_hashes;

bool zip_package_hashes(job_context *job, zip_hashes *hashes, const char *path, const char *type,
                        const char *platform);

#endif
