#include "stackctl/common/files.h"
#include "stackctl/common/names.h"
#include "stackctl/common/package/pack.h"
#include "stackctl/common/package/secrets/files.h"
#include "stackctl/common/package/secrets/kinds.h"
#include "stackctl/registry/publish/publish.h"
#include "stackctl/registry/registry.h"

static bool holds_configuration(const stack__tree *tree)
{
    for (size_t i = 0; i < tree->count; i++)
        if (stack__has_source_name(tree->files[i].name))
            return true;
    return false;
}

static bool publish(stack__job *job, stack__module_publication *publication,
                    const stack__registry *registry)
{
    const char *address = publication->address, *version = publication->version;
    const char *entry = stack__job_format(job, STACK__REGISTRY_MODULES "/%s/%s", address, version);
    const char *own_folder = stack__real_path(job, registry->path);
    stack__tree tree = {0};
    if (!own_folder)
        return false;
    if (!stack__registry_check_free(job, registry, entry,
                                    stack__job_format(job, "%s %s", address, version)))
        return false;
    if (!stack__tree_add_public(job, &tree, "", publication->folder, own_folder))
        return false;
    if (!holds_configuration(&tree))
        return STACK__FAIL(job, "%s is not a module: it holds no .tf file", publication->folder);
    publication->file_count = tree.count;
    if (!stack__pack(job, stack__job_path(job, registry->staging, STACK__REGISTRY_MODULE_ARCHIVE),
                     STACK__PACK_TAR_GZ, &tree))
        return false;
    return stack__registry_commit(job, registry, entry);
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
