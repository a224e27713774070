#include "stackctl/common/package/secrets/files.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"
#include "stackctl/common/package/ignore.h"
#include "stackctl/common/package/secrets/kinds.h"
#include "util/base/encoding.h"

#include <string.h>

enum {
    HEAD_SIZE = 4096,
    MAX_NAMED = 50
};

typedef struct chooser {
    ignore_rules rules;
    const char *own_folder;
} chooser;

/* ---- What is left out ---- */

static const char *private_reason(job_context *job, const char *name, const char *path)
{
    if (has_private_name(job, name))
        return "it may hold secrets, by its name";
    return is_terraform_output(job, path) ? "it is a state, a plan or Terraform's output" : NULL;
}

static const char *reason_to_leave_out(job_context *job, const void *context, const char *relative,
                                       const char *path)
{
    const chooser *choice = context;
    if (strcmp(path, choice->own_folder) == 0)
        return "this command writes there";
    ignore_verdict verdict = ignore_judge(job, &choice->rules, relative, folder_exists(path));
    if (verdict != IGNORE_NO_MATCH)
        return verdict == IGNORE_LEAVE_OUT ? IGNORE_FILE " lists it" : NULL;
    return private_reason(job, relative, path);
}

/* ---- What stops the command ---- */

static bool is_owners_only(const char *path)
{
    stack__fs_info info;
    return stack__fs_describe(&info, path) == 0 && !info.shared;
}

/* If not, it is the umask that made a file private, and no choice of its owner's. A module's .tf
 * files show which, and in another folder the majority does. */
static bool files_are_shared(const file_tree *tree)
{
    bool has_source = false;
    size_t private_count = 0;
    for (size_t i = 0; i < tree->count; i++) {
        bool is_source = has_source_name(tree->files[i].name);
        bool is_private = is_owners_only(tree->files[i].path);
        if (is_source && is_private)
            return false;
        has_source |= is_source;
        private_count += is_private;
    }
    return has_source || private_count <= tree->count / 2;
}

static int read_sample(stack__buffer *content, const tree_file *file)
{
    if (file->size < LARGE_FILE_LIMIT)
        return stack__fs_read(content, file->path);
    char head[HEAD_SIZE];
    size_t length = sizeof head;
    int problem = file_read_head(file->path, head, &length);
    if (!problem)
        stack__buffer_append(content, head, length);
    return problem;
}

static const char *secret_in(job_context *job, const tree_file *file)
{
    stack__buffer content = {.limit = LARGE_FILE_LIMIT};
    stack__encoding_error not_text;
    const char *found = NULL;
    if (job_check(job, read_sample(&content, file), "cannot read %s", file->path)) {
        stack__text_decode(&content, &not_text); /* Other bytes are judged as they are. */
        const char *bytes = stack__buffer_text(&content);
        const file_sample sample = {.name = file->name,
                                    .content = {bytes, content.length},
                                    .is_text = strlen(bytes) == content.length,
                                    .is_owners_only = is_owners_only(file->path)};
        found = find_credential(job, &sample);
        if (!found)
            found = find_config_secret(job, &sample);
        job->arena.failed |= content.failed && !content.too_large;
    }
    stack__buffer_free(&content);
    return found;
}

/* The archive would let everyone read it. A script is often given mode 0700 for another reason. */
static bool was_made_private(const tree_file *file)
{
    return file->size && !file->executable && is_owners_only(file->path) &&
           strcmp(stack__path_base(file->name), IGNORE_FILE) != 0;
}

/* The rules are those in `folder`, and each file's name has `skipped` bytes before its path there.
 */
static bool refuse_secrets(job_context *job, const file_tree *tree, const ignore_rules *rules,
                           const char *folder, size_t skipped)
{
    bool mode_is_chosen = files_are_shared(tree);
    string_list lines = {0};
    size_t count = 0;
    for (size_t i = 0; i < tree->count && !job_error(job); i++) {
        const tree_file *file = &tree->files[i];
        const char *relative = file->name + skipped;
        if (ignore_judge(job, rules, relative, false) == IGNORE_KEEP)
            continue;
        const char *reason = secret_in(job, file);
        if (!reason && mode_is_chosen && was_made_private(file))
            reason = "only its owner may read it, unlike the other files";
        if (reason && ++count <= MAX_NAMED)
            strings_add(job, &lines, job_format(job, "%s: %s", relative, reason));
    }
    if (count > MAX_NAMED)
        strings_add(job, &lines, job_format(job, "and %zu more", count - MAX_NAMED));
    if (!count)
        return !job_error(job);
    return JOB_FAIL(job,
                    "nothing was packed, because these files in %s may hold secrets:\n  %s\n"
                    "Take each out of what is packed. To pack one on purpose, add a line !NAME "
                    "to %s",
                    folder, strings_join(job, &lines, "\n  "), job_path(job, folder, IGNORE_FILE));
}

/* ---- The whole ---- */

static bool gather_folder(job_context *job, file_tree *found, const char *name, const char *path,
                          const char *own_folder)
{
    chooser choice = {.own_folder = own_folder};
    if (!ignore_read(job, &choice.rules, path))
        return false;
    file_tree walked = {.leave_out = reason_to_leave_out, .context = &choice};
    if (!tree_add(job, &walked, name, path))
        return false;
    *found = (file_tree){.files = walked.files, .count = walked.count};
    return refuse_secrets(job, found, &choice.rules, path, *name ? strlen(name) + 1 : 0);
}

/* A path that the user has named, perhaps with a wildcard. Of the rules beside it, only one that
 * keeps it counts. */
static bool gather_named(job_context *job, file_tree *found, const char *name, const char *path,
                         const char *own_folder)
{
    const char *target = real_path(job, path), *folder = parent_folder(job, path);
    if (!target)
        return false;
    bool is_folder = folder_exists(target);
    ignore_rules rules = {0};
    if (!is_folder && !ignore_read(job, &rules, folder))
        return false;
    if (ignore_judge(job, &rules, name, is_folder) == IGNORE_KEEP)
        return tree_add(job, found, name, path);

    const char *reason = private_reason(job, has_private_name(job, name) ? name : target, target);
    if (job_error(job))
        return false;
    if (reason) {
        job_note(job, "left out %s: %s", name, reason);
        return true;
    }
    if (is_folder)
        return gather_folder(job, found, name, path, own_folder);
    return tree_add(job, found, name, path) && refuse_secrets(job, found, &rules, folder, 0);
}

bool tree_add_public(job_context *job, file_tree *tree, const char *name, const char *path,
                     const char *own_folder)
{
    file_tree found = {0};
    bool ok = *name ? gather_named(job, &found, name, path, own_folder)
                    : gather_folder(job, &found, name, path, own_folder);
    for (size_t i = 0; ok && i < found.count; i++)
        ok = tree_append(job, tree, &found.files[i]);
    return ok;
}
