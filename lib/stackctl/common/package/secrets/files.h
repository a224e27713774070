/* Keeping secrets out of an archive that others will read. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_SECRETS_FILES_H
#define STACK_STACKCTL_COMMON_PACKAGE_SECRETS_FILES_H

#include "stackctl/common/package/tree.h"

/* As tree_add, but leaves out what a folder's .terraformignore lists, what Terraform never
 * reads in a package and may hold secrets, and `own_folder`, which is resolved. Notes name each of
 * those. It fails for any other file that holds a secret, since a module may depend on that file.
 * A "!" rule that names a file keeps it in every case. */
bool tree_add_public(job_context *job, file_tree *tree, const char *name, const char *path,
                     const char *own_folder);

#endif
