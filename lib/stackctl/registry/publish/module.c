#include "stackctl/common/files.h"
#include "stackctl/common/names.h"
#include "stackctl/common/package/pack.h"
#include "stackctl/common/package/secrets/files.h"
#include "stackctl/common/package/secrets/kinds.h"
#include "stackctl/registry/publish/publish.h"
#include "stackctl/registry/registry.h"

static bool holds_configuration(const file_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++)
        if (has_source_name(tree->files[i].name))
            return true;
    return false;
}

static bool publish(job_context *job, module_publication *publication,
                    const registry_folder *registry)
{
    const char *address = publication->address, *version = publication->version;
    const char *entry = job_format(job, REGISTRY_MODULES "/%s/%s", address, version);
    const char *own_folder = real_path(job, registry->path);
    file_tree tree = {0};
    if (!own_folder)
        return false;
    if (!registry_check_free(job, registry, entry, job_format(job, "%s %s", address, version)))
        return false;
    if (!tree_add_public(job, &tree, "", publication->folder, own_folder))
        return false;
    if (!holds_configuration(&tree))
        return JOB_FAIL(job, "%s is not a module: it holds no .tf file", publication->folder);
    publication->file_count = tree.count;
    if (!pack_tree(job, job_path(job, registry->staging, REGISTRY_MODULE_ARCHIVE), PACK_TAR_GZ,
                   &tree))
        return false;
    return registry_commit(job, registry, entry);
}

bool publish_module(job_context *job, module_publication *publication)
{
    publication->address = module_address_parse(job, publication->address);
    publication->version = version_parse(job, publication->version);
    if (!publication->address || !publication->version)
        return false;
    if (!folder_exists(publication->folder))
        return JOB_FAIL(job, "%s is not a folder; name the module's", publication->folder);
    registry_folder registry;
    if (!registry_open(job, &registry, publication->registry))
        return false;
    bool ok = publish(job, publication, &registry);
    registry_close(&registry);
    return ok;
}
