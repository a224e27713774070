/* The files that go into an archive. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_TREE_H
#define STACK_STACKCTL_COMMON_PACKAGE_TREE_H

#include "stackctl/common/strings.h"

#include <stdint.h>

enum {
    TREE_MAX_FILES = 50000,
    TREE_MAX_DEPTH = 32
};

typedef struct tree_file {
    const char *name; /* In the archive. */
    const char *path; /* On the disk. */
    int64_t size;
    bool executable;
} tree_file;

typedef struct file_tree {
    /* May be NULL. Gives the reason, for a note, not to add something below the folder, or NULL.
     * `relative` starts at that folder. A link is judged both as itself and as its target. */
    const char *(*leave_out)(job_context *job, const void *context, const char *relative,
                             const char *path);
    const void *context;
    bool links_may_leave;

    tree_file *files;
    size_t count;
} file_tree;

/* Adds a file, or the files below a folder, under `name`, which may be "" for a folder. A link
 * inside the folder stands for what it points at, and must not lead out of it unless
 * `links_may_leave`. */
bool tree_add(job_context *job, file_tree *tree, const char *name, const char *path);

/* Adds a file that another tree has found. */
bool tree_append(job_context *job, file_tree *tree, const tree_file *file);

/* Sorts by name, and fails if two files have the same one. */
bool tree_sort(job_context *job, file_tree *tree);

#endif
