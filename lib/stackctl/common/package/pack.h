/* Archives whose bytes depend only on the files' names, contents and execute bits. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_PACK_H
#define STACK_STACKCTL_COMMON_PACKAGE_PACK_H

#include "stackctl/common/package/tree.h"

typedef enum stack__pack_format {
    STACK__PACK_ZIP,
    STACK__PACK_TAR_GZ
} stack__pack_format;

/* Sorts the tree and writes it to a new file. */
bool stack__pack(stack__job *job, const char *path, stack__pack_format format, stack__tree *tree);

/* The "h1:" hash of a provider's zip. Fails unless the file that Terraform would run is there
 * and, outside Windows, executable. */
const char *stack__zip_package_hash(stack__job *job, const char *path, const char *type,
                                    const char *platform);

typedef struct stack__zip_hashes {
    const char *unpacked;     /* As above. */
    const char *with_folders; /* Terraform's hash of the zip itself counts folders' entries too. */
} stack__zip_hashes;

bool stack__zip_package_hashes(stack__job *job, stack__zip_hashes *hashes, const char *path,
                               const char *type, const char *platform);

#endif
