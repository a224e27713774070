#include "stackctl/common/package/tree.h"

#include "stackctl/common/files.h"
#include "util/os/platform.h"

#include <stdlib.h>
#include <string.h>

typedef struct walk {
    job_context *job;
    file_tree *tree;
    const char *root; /* Resolved. */
    const char *name; /* The root's, in the archive. */
} walk;

static bool add_entry(const walk *walking, const char *name, const char *path, unsigned depth);

static bool is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return stack__text_has_prefix(path, folder) &&
           (!path[length] || path[length] == '/' || folder[length - 1] == '/');
}

/* Windows has no execute bit, so there a file gets one if other systems could run it. */
static bool is_executable(const char *path, const stack__fs_info *info)
{
    static const char *const marks[] = {"#!", "\177ELF", "\xCF\xFA\xED\xFE", "\xCA\xFE\xBA\xBE"};
    if (stack__platform.has_execute_bit)
        return info->executable;
    char start[5] = "";
    size_t count = sizeof start - 1;
    /* Packing the file reports a failure. */
    file_read_head(path, start, &count);
    for (size_t i = 0; i < STACK__COUNT(marks); i++)
        if (stack__text_has_prefix(start, marks[i]))
            return true;
    return false;
}

bool tree_append(job_context *job, file_tree *tree, const tree_file *file)
{
    if (tree->count == TREE_MAX_FILES)
        return JOB_FAIL(job, "with %s, there are more than %d files", file->path, TREE_MAX_FILES);
    tree_file *files = job_grow(job, tree->files, tree->count, sizeof *files);
    if (!files)
        return false;
    files[tree->count++] = *file;
    tree->files = files;
    return true;
}

static bool add_file(const walk *walking, const char *name, const char *path,
                     const stack__fs_info *info)
{
    job_context *job = walking->job;
    if (strpbrk(name, "\n\r\\"))
        return JOB_FAIL(job, "cannot pack %s: its name holds a line break or a backslash", path);
    return tree_append(job, walking->tree,
                       &(tree_file){name, path, info->size, is_executable(path, info)});
}

static const char *below(const char *folder, const char *path)
{
    path += strlen(folder);
    return path + (*path == '/');
}

static const char *reason_for(const walk *walking, const char *relative, const char *path)
{
    const file_tree *tree = walking->tree;
    return tree->leave_out ? tree->leave_out(walking->job, tree->context, relative, path) : NULL;
}

/* For `path`, or for a folder between the root and it. */
static const char *reason_along(const walk *walking, const char *path)
{
    const char *reason = NULL;
    for (; !reason && walking->tree->leave_out && strlen(path) > strlen(walking->root);
         path = parent_folder(walking->job, path))
        reason = reason_for(walking, below(walking->root, path), path);
    return reason;
}

static bool leaves_out(const walk *walking, const char *name, const char *reason)
{
    if (reason && !job_error(walking->job))
        job_note(walking->job, "left out %s: %s", name, reason);
    return reason;
}

static bool add_child(const walk *walking, const char *name, const char *path, unsigned depth)
{
    job_context *job = walking->job;
    const file_tree *tree = walking->tree;
    const char *relative = below(walking->name, name);
    const char *reason = reason_for(walking, relative, path);
    /* Inside a linked folder, a file has a second path. */
    if (!reason && tree->leave_out && strcmp(relative, below(walking->root, path)) != 0)
        reason = reason_along(walking, path);
    if (leaves_out(walking, name, reason))
        return !job_error(job);
    const char *target = real_path(job, path);
    if (!target)
        return false;
    if (strcmp(target, path) == 0)
        return add_entry(walking, name, path, depth);

    if (!tree->links_may_leave && !is_within(target, walking->root))
        return JOB_FAIL(job, "%s is a link that leads out of %s; put a copy in its place", path,
                        walking->root);
    if (is_within(path, target))
        return JOB_FAIL(job, "%s is a link to a folder that holds it; remove it", path);
    if (leaves_out(walking, name, reason_along(walking, target)))
        return !job_error(job);
    return add_entry(walking, name, target, depth);
}

static bool add_entry(const walk *walking, const char *name, const char *path, unsigned depth)
{
    job_context *job = walking->job;
    stack__fs_info info;
    if (!job_check(job, stack__fs_describe(&info, path), "cannot read %s", path))
        return false;
    if (info.kind == STACK__FS_REGULAR)
        return add_file(walking, name, path, &info);
    if (info.kind != STACK__FS_FOLDER)
        return JOB_FAIL(job, "cannot pack %s: it is neither a file nor a folder", path);
    if (depth == TREE_MAX_DEPTH)
        return JOB_FAIL(job, "%s is more than %d folders deep", path, TREE_MAX_DEPTH);

    string_list names;
    bool ok = folder_list(job, &names, path);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = add_child(walking, job_path(job, name, names.items[i]),
                       job_path(job, path, names.items[i]), depth + 1);
    return ok;
}

bool tree_add(job_context *job, file_tree *tree, const char *name, const char *path)
{
    const walk walking = {job, tree, real_path(job, path), name};
    return walking.root && add_entry(&walking, name, walking.root, 0);
}

static int compare_files(const void *a, const void *b)
{
    return strcmp(((const tree_file *)a)->name, ((const tree_file *)b)->name);
}

bool tree_sort(job_context *job, file_tree *tree)
{
    if (tree->count)
        qsort(tree->files, tree->count, sizeof *tree->files, compare_files);
    for (size_t i = 1; i < tree->count; i++) {
        const tree_file *file = &tree->files[i];
        if (compare_files(file - 1, file) == 0)
            return JOB_MISUSE(job, "%s and %s would both be packed as %s", file[-1].path,
                              file->path, file->name);
    }
    return true;
}
