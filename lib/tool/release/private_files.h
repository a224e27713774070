/* Keeping secrets out of an archive that others will read. */
#ifndef STACK_TOOL_RELEASE_PRIVATE_FILES_H
#define STACK_TOOL_RELEASE_PRIVATE_FILES_H

#include "tool/common/tree.h"

/* As stack__tree_add, but leaves out of a folder what its .terraformignore lists, what is private
 * by its name or its content, and `own_folder`, which is resolved. Notes name each of those, and
 * warnings each file that goes in and may hold secrets. */
bool stack__tree_add_public(stack__job *job, stack__tree *tree, const char *name, const char *path,
                            const char *own_folder);

#endif
