#include "stackctl/provider/install/packages.h"

#include "stackctl/common/digest.h"
#include "stackctl/common/names.h"
#include "stackctl/common/package/pack.h"

#include <string.h>

/* NULL, with no error, for a folder that holds no file. */
static const char *folder_hash(stack__job *job, const char *path)
{
    stack__tree tree = {.links_may_leave = true};
    stack__strings lines = {0};
    if (!stack__tree_add(job, &tree, "", path) || !tree.count)
        return NULL;
    for (size_t i = 0; i < tree.count; i++) {
        const char *sum = stack__sha256_file(job, tree.files[i].path);
        if (!sum || !stack__strings_add(job, &lines, stack__sum_line(job, sum, tree.files[i].name)))
            return NULL;
    }
    return stack__package_hash(job, &lines);
}

static bool add_package(stack__job *job, stack__packages *found, const char *path, const char *type,
                        const char *platform)
{
    stack__job reading = {0};
    const char *hash = stack__is_folder(path)
                           ? folder_hash(&reading, path)
                           : stack__zip_package_hash(&reading, path, type, platform);
    if (hash && stack__strings_add(job, &found->hashes, stack__job_format(job, "%s", hash)) &&
        !stack__strings_has(&found->platforms, platform))
        stack__strings_add(job, &found->platforms, platform);
    if (reading.error) {
        found->has_unreadable = true;
        STACK__WARN(job, "the lock file takes no account of %s: %s", path, reading.error);
    }
    job->arena.failed |= reading.arena.failed;
    stack__job_free(&reading);
    return !job->arena.failed;
}

/* Those whose names are a platform between `prefix` and `suffix`. */
static bool add_named(stack__job *job, stack__packages *found, const char *folder, const char *type,
                      const char *prefix, const char *suffix, const stack__strings *only)
{
    stack__strings names = {0};
    bool ok = !stack__is_folder(folder) || stack__folder_list(job, &names, folder);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i], *path = stack__job_path(job, folder, name);
        if (!stack__has_prefix(name, prefix) || !stack__has_suffix(name + strlen(prefix), suffix))
            continue;
        name += strlen(prefix);
        const char *platform = stack__job_copy(job, name, strlen(name) - strlen(suffix));
        /* A cache may link to a mirror's folder that is gone. */
        if (stack__is_platform(platform) && (*suffix || stack__is_folder(path)) &&
            (!only || stack__strings_has(only, platform)))
            ok = add_package(job, found, path, type, platform);
    }
    return ok;
}

bool stack__packages_find(stack__job *job, stack__packages *found, const char *folder,
                          const char *version, const stack__strings *only)
{
    const char *type = stack__path_base(folder);
    const char *zip_prefix = stack__job_format(job, STACK__PROVIDER_PREFIX "%s_%s_", type, version);
    if (!add_named(job, found, stack__job_path(job, folder, version), type, "", "", only))
        return false;
    return add_named(job, found, folder, type, zip_prefix, ".zip", only);
}
