#include "tool/common/files.h"
#include "tool/common/names.h"
#include "tool/registry/publish.h"
#include "tool/registry/registry.h"
#include "tool/release/pack.h"

#include <string.h>

/* These can hold secrets, and Terraform reads none of them in a module that another calls. */
static const char *const private_names[] = {
    ".git",
    ".terraform",
    ".terraform.lock.hcl",
    "*.tfstate",
    "*.tfstate.*",
    "*.tfplan",
    "tfplan",
    "terraform.tfvars",
    "*.auto.tfvars",
    "*.auto.tfvars.json",
    "terraform.tfvars.json",
    "crash.log",
    ".terraformrc",
    ".tofurc",
    "terraform.rc",
    "tofu.rc",
    ".env",
};

/* A pattern may start with a star, and may then end with one. Case does not count, as it
 * does not in the names of files on Windows and macOS. */
static bool fits(const char *pattern, const char *name)
{
    bool open_start = *pattern == '*', open_end = stack__has_suffix(pattern, "*");
    size_t length = strlen(pattern) - open_start - open_end, size = strlen(name);
    for (size_t at = 0; at + length <= size && (open_start || at == 0); at++)
        if ((open_end || at + length == size) &&
            stack__equal_nocase(name + at, pattern + open_start, length))
            return true;
    return false;
}

static bool is_private(const char *path, const void *registry_path)
{
    for (size_t i = 0; i < STACK__COUNT(private_names); i++)
        if (fits(private_names[i], stack__path_base(path)))
            return true;
    return strcmp(path, registry_path) == 0;
}

static bool holds_configuration(const stack__tree *tree)
{
    static const char *const endings[] = {".tf", ".tf.json", ".tofu", ".tofu.json"};
    for (size_t file = 0; file < tree->count; file++)
        for (size_t i = 0; i < STACK__COUNT(endings); i++)
            if (stack__has_suffix(tree->files[file].name, endings[i]))
                return true;
    return false;
}

static bool publish(stack__job *job, stack__module_publication *publication,
                    const stack__registry *registry)
{
    const char *address = publication->address, *version = publication->version;
    const char *entry = stack__job_format(job, STACK__REGISTRY_MODULES "/%s/%s", address, version);
    stack__tree tree = {.leave_out = is_private, .context = stack__real_path(job, registry->path)};
    if (!tree.context ||
        !stack__registry_check_free(job, registry, entry,
                                    stack__job_format(job, "%s %s", address, version)) ||
        !stack__tree_add(job, &tree, "", publication->folder))
        return false;
    if (!holds_configuration(&tree))
        return STACK__FAIL(job, "%s is not a module: it holds no .tf file", publication->folder);
    publication->file_count = tree.count;
    publication->left_out = tree.left_out;
    return stack__pack(job, stack__job_path(job, registry->staging, STACK__REGISTRY_MODULE_ARCHIVE),
                       STACK__PACK_TAR_GZ, &tree) &&
           stack__registry_commit(job, registry, entry);
}

bool stack__publish_module(stack__job *job, stack__module_publication *publication)
{
    publication->address = stack__module_address_parse(job, publication->address);
    publication->version = stack__version_parse(job, publication->version);
    if (!publication->address || !publication->version)
        return false;
    if (!stack__is_folder(publication->folder))
        return STACK__FAIL(job, "%s is not a folder; name the module's", publication->folder);
    stack__registry registry;
    if (!stack__registry_open(job, &registry, publication->registry))
        return false;
    bool ok = publish(job, publication, &registry);
    stack__registry_close(&registry);
    return ok;
}
