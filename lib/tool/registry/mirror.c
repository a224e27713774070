/* The mirror is derived from the published versions. Each file appears after those that it
 * names, so a reader never follows a dead link, and an interrupted update can be repeated. */
#include "tool/common/files.h"
#include "tool/common/names.h"
#include "tool/registry/record.h"
#include "tool/registry/registry.h"

typedef struct mirror {
    stack__job *job;
    const char *root, *provider;
    json_t *versions_by_host;
} mirror;

static const char *host_folder(const mirror *target, const char *host)
{
    return stack__job_format(target->job, "%s/" STACK__REGISTRY_MIRROR "/%s/%s", target->root, host,
                             target->provider);
}

static bool link_or_copy(stack__job *job, const char *to, const char *from)
{
    return stack__fs_link(to, from) == 0 || stack__file_copy(job, to, from, 0666);
}

static bool place_version(stack__job *job, const char *folder, const char *source,
                          const char *version, const stack__record *record)
{
    const char *listing = stack__job_format(job, "%s/%s.json", folder, version);
    if (stack__fs_exists(listing))
        return true;
    if (!stack__folder_make(job, folder, 0777))
        return false;
    stack__strings urls = {0};
    for (size_t i = 0; i < record->package_count; i++) {
        const char *name = record->packages[i].file_name;
        if (!link_or_copy(job, stack__job_path(job, folder, name),
                          stack__job_path(job, source, name)) ||
            !stack__strings_add(job, &urls, name))
            return false;
    }
    return stack__document_save(job, listing, stack__record_mirror_listing(job, record, &urls));
}

static bool note_version(const mirror *target, const char *host, const char *version)
{
    if (!json_object_get(target->versions_by_host, host))
        json_object_set_new(target->versions_by_host, host, json_object());
    json_t *versions = json_object_get(target->versions_by_host, host);
    return json_object_set_new(versions, version, json_object()) == 0 ||
           STACK__EXHAUST(target->job);
}

static bool add_version(const mirror *target, const char *source, const char *version)
{
    stack__job *job = target->job;
    const char *path = stack__job_path(job, source, STACK__REGISTRY_RECORD);
    stack__record record;
    if (!stack__record_take(job, &record, stack__document_read(job, path), path))
        return false;
    for (size_t i = 0; i < record.mirror_hosts.count; i++) {
        const char *host = record.mirror_hosts.items[i];
        if (!place_version(job, host_folder(target, host), source, version, &record) ||
            !note_version(target, host, version))
            return false;
    }
    return true;
}

static bool write_indexes(const mirror *target)
{
    const char *host;
    json_t *versions;
    json_object_foreach(target->versions_by_host, host, versions)
    {
        if (!stack__document_save(
                target->job, stack__job_path(target->job, host_folder(target, host), "index.json"),
                json_pack("{sO}", "versions", versions)))
            return false;
    }
    return true;
}

bool stack__registry_update_mirror(stack__job *job, const stack__registry *registry,
                                   const char *provider)
{
    const char *folder =
        stack__job_format(job, "%s/" STACK__REGISTRY_PROVIDERS "/%s", registry->path, provider);
    stack__strings versions;
    if (!stack__fs_exists(folder))
        return true;
    const mirror target = {job, registry->path, provider, json_object()};
    bool ok = stack__folder_list(job, &versions, folder);
    for (size_t i = 0; ok && i < versions.count; i++)
        if (stack__is_version(versions.items[i]))
            ok = add_version(&target, stack__job_path(job, folder, versions.items[i]),
                             versions.items[i]);
    ok = ok && write_indexes(&target);
    json_decref(target.versions_by_host);
    return ok;
}
