/* Archives whose bytes depend only on the files' names, contents and execute bits, and on the
 * versions of libarchive and zlib. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_PACK_H
#define STACK_STACKCTL_COMMON_PACKAGE_PACK_H

#include "stackctl/common/package/tree.h"

typedef enum pack_format {
    PACK_ZIP,
    PACK_TAR_GZ
} pack_format;

/* Sorts the tree and writes it to a new file. */
bool pack_tree(job_context *job, const char *path, pack_format format, file_tree *tree);

#endif
