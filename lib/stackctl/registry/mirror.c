/* The mirror is derived from the published and the imported versions. Each file appears after those
 * that it names, so a reader never follows a dead link, and an interrupted update can be repeated.
 */
#include "stackctl/common/files.h"
#include "stackctl/common/input.h"
#include "stackctl/common/names.h"
#include "stackctl/registry/record.h"
#include "stackctl/registry/registry.h"

#include <string.h>

typedef struct mirror {
    job_context *job;
    const char *root, *provider;
    json_t *versions_by_host;
} mirror;

static const char *host_folder(const mirror *target, const char *host)
{
    return job_format(target->job, "%s/" REGISTRY_MIRROR "/%s/%s", target->root, host,
                      target->provider);
}

static bool is_same_file(const char *a, const char *b)
{
    stack__fs_info first, second;
    return stack__fs_describe(&first, a) == 0 && stack__fs_describe(&second, b) == 0 &&
           first.device == second.device && first.number == second.number;
}

static bool link_or_copy(job_context *job, const char *to, const char *from)
{
    return stack__fs_link(to, from) == 0 || is_same_file(to, from) ||
           file_copy(job, to, from, 0666);
}

/* Only an imported version can change, by gaining a platform. */
static bool place_version(job_context *job, const char *folder, const char *source,
                          const char *version, const version_record *record, bool is_imported)
{
    const char *path = job_format(job, "%s/%s.json", folder, version);
    stack__text stored = {"", 0};
    if (stack__fs_exists(path)) {
        if (!is_imported)
            return true;
        if (!input_read_bytes(job, &stored, path, SMALL_FILE_LIMIT))
            return false;
    }
    string_list urls = {0};
    for (size_t i = 0; i < record->package_count; i++)
        if (!strings_add(job, &urls, record->packages[i].file_name))
            return false;
    stack__text listing = document_dump(job, record_mirror_listing(job, record, &urls), 2);
    if (!listing.length || strcmp(listing.data, stored.data) == 0)
        return listing.length > 0;
    bool ok = folder_make(job, folder, 0777);
    for (size_t i = 0; ok && i < urls.count; i++)
        ok = link_or_copy(job, job_path(job, folder, urls.items[i]),
                          job_path(job, source, urls.items[i]));
    return ok && file_write(job, path, listing, 0666);
}

static bool note_version(const mirror *target, const char *host, const char *version)
{
    if (!json_object_get(target->versions_by_host, host))
        json_object_set_new(target->versions_by_host, host, json_object());
    json_t *versions = json_object_get(target->versions_by_host, host);
    if (json_object_set_new(versions, version, json_object()) != 0)
        return JOB_NO_MEMORY(target->job);
    return true;
}

static bool add_version(const mirror *target, const char *source, const char *version,
                        bool is_imported)
{
    job_context *job = target->job;
    version_record record;
    if (is_imported && !stack__fs_exists(job_path(job, source, REGISTRY_RECORD)))
        return true;
    if (!record_read(job, &record, source))
        return false;
    for (size_t i = 0; i < record.mirror_hosts.count; i++) {
        const char *host = record.mirror_hosts.items[i];
        if (!place_version(job, host_folder(target, host), source, version, &record, is_imported) ||
            !note_version(target, host, version))
            return false;
    }
    return true;
}

/* `top` is the folder that would hold NAMESPACE/TYPE. */
static bool add_versions(const mirror *target, const char *top, bool is_imported)
{
    job_context *job = target->job;
    const char *folder = job_path(job, top, target->provider);
    string_list versions = {0};
    bool ok = !stack__fs_exists(folder) || folder_list(job, &versions, folder);
    for (size_t i = 0; ok && i < versions.count; i++)
        if (is_semantic_version(versions.items[i]))
            ok = add_version(target, job_path(job, folder, versions.items[i]), versions.items[i],
                             is_imported);
    return ok;
}

static bool write_indexes(const mirror *target)
{
    const char *host;
    json_t *versions;
    json_object_foreach(target->versions_by_host, host, versions)
    {
        if (!document_save(target->job,
                           job_path(target->job, host_folder(target, host), "index.json"),
                           json_pack("{sO}", "versions", versions)))
            return false;
    }
    return true;
}

bool registry_update_mirror(job_context *job, const registry_folder *registry, const char *provider)
{
    const char *imported = job_path(job, registry->path, REGISTRY_IMPORTED);
    const mirror target = {job, registry->path, provider, json_object()};
    string_list hosts = {0};
    bool ok = !stack__fs_exists(imported) || folder_list(job, &hosts, imported);
    for (size_t i = 0; ok && i < hosts.count; i++)
        ok = add_versions(&target, job_path(job, imported, hosts.items[i]), true);
    ok = ok && add_versions(&target, job_path(job, registry->path, REGISTRY_PROVIDERS), false) &&
         write_indexes(&target);
    json_decref(target.versions_by_host);
    return ok;
}
