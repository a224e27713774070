#include "stackctl/provider/install/packages.h"

#include "stackctl/common/digest.h"
#include "stackctl/common/names.h"
#include "stackctl/common/package/tree.h"
#include "stackctl/common/package/zip_hash.h"

#include <string.h>

/* NULL, with no error, for a folder that holds no file. */
static const char *folder_hash(job_context *job, const char *path)
{
    file_tree tree = {.links_may_leave = true};
    string_list lines = {0};
    if (!tree_add(job, &tree, "", path) || !tree.count)
        return NULL;
    for (size_t i = 0; i < tree.count; i++) {
        const char *sum = digest_file(job, tree.files[i].path);
        if (!sum || !strings_add(job, &lines, digest_sum_line(job, sum, tree.files[i].name)))
            return NULL;
    }
    return digest_package(job, &lines);
}

static bool add_package(job_context *job, package_list *found, const char *path, const char *type,
                        const char *platform)
{
    job_context reading = {0};
    const char *hash = folder_exists(path) ? folder_hash(&reading, path)
                                           : zip_package_hash(&reading, path, type, platform);
    if (hash && strings_add(job, &found->hashes, job_format(job, "%s", hash)) &&
        !strings_has(&found->platforms, platform))
        strings_add(job, &found->platforms, platform);
    if (reading.error) {
        found->has_unreadable = true;
        JOB_WARN(job, "the lock file takes no account of %s: %s", path, reading.error);
    }
    job->arena.failed |= reading.arena.failed;
    job_free(&reading);
    return !job->arena.failed;
}

/* Those whose names are a platform between `prefix` and `suffix`. */
static bool add_named(job_context *job, package_list *found, const char *folder, const char *type,
                      const char *prefix, const char *suffix, const string_list *only)
{
    string_list names = {0};
    bool ok = !folder_exists(folder) || folder_list(job, &names, folder);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i], *path = job_path(job, folder, name);
        if (!stack__text_has_prefix(name, prefix) ||
            !stack__text_has_suffix(name + strlen(prefix), suffix))
            continue;
        name += strlen(prefix);
        const char *platform = job_copy(job, name, strlen(name) - strlen(suffix));
        /* A cache may link to a mirror's folder that is gone. */
        if (is_platform(platform) && (*suffix || folder_exists(path)) &&
            (!only || strings_has(only, platform)))
            ok = add_package(job, found, path, type, platform);
    }
    return ok;
}

bool packages_find(job_context *job, package_list *found, const char *folder, const char *version,
                   const string_list *only)
{
    const char *type = stack__path_base(folder);
    const char *zip_prefix = job_format(job, PROVIDER_PREFIX "%s_%s_", type, version);
    if (!add_named(job, found, job_path(job, folder, version), type, "", "", only))
        return false;
    return add_named(job, found, folder, type, zip_prefix, ".zip", only);
}
