/* The files that go into an archive. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_TREE_H
#define STACK_STACKCTL_COMMON_PACKAGE_TREE_H

#include "stackctl/common/strings.h"

#include <stdint.h>

enum {
    STACK__TREE_MAX_FILES = 50000,
    STACK__TREE_MAX_DEPTH = 32
};

typedef struct stack__tree_file {
    const char *name; /* In the archive. */
    const char *path; /* On the disk. */
    int64_t size;
    bool executable;
} stack__tree_file;

typedef struct stack__tree {
    /* May be NULL. Gives the reason, for a note, not to add something below the folder, or NULL.
     * `relative` starts at that folder. A link is judged both as itself and as its target. */
    const char *(*leave_out)(stack__job *job, const void *context, const char *relative,
                             const char *path);
    const void *context;
    bool links_may_leave;

    stack__tree_file *files;
    size_t count;
} stack__tree;

/* Adds a file, or the files below a folder, under `name`, which may be "" for a folder. A link
 * inside the folder stands for what it points at, and must not lead out of it unless
 * `links_may_leave`. */
bool stack__tree_add(stack__job *job, stack__tree *tree, const char *name, const char *path);

/* Adds a file that another tree has found. */
bool stack__tree_append(stack__job *job, stack__tree *tree, const stack__tree_file *file);

/* Sorts by name, and fails if two files have the same one. */
bool stack__tree_sort(stack__job *job, stack__tree *tree);

#endif
