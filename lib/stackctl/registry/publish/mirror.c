/* A mirror has no signatures, so its versions stay out of the provider registry. Each new zip is
 * copied first and checked afterwards, and none is published until all have been checked. */
#include "stackctl/common/digest.h"
#include "stackctl/common/package/zip_hash.h"
#include "stackctl/registry/publish/mirror_folder.h"
#include "stackctl/registry/publish/publish.h"
#include "stackctl/registry/record.h"
#include "stackctl/registry/registry.h"

#include <string.h>

typedef struct importer {
    job_context *job;
    mirror_publication *publication;
    registry_folder registry;
} importer;

/* One version on its way in. */
typedef struct import {
    const mirror_version *source;
    const char *title, *folder, *staging;
    version_record record; /* What the registry has, and then what is added. */
    size_t old_count;
    bool is_signed;             /* `publish provider` put it there. */
    string_list added, present; /* Platforms. */
} import;

static bool find_record(const importer *work, import *item)
{
    job_context *job = work->job;
    const mirror_version *source = item->source;
    if (stack__fs_exists(job_path(job, item->folder, REGISTRY_RECORD)))
        return record_read(job, &item->record, item->folder);
    const char *release = job_format(job, "%s/" REGISTRY_PROVIDERS "/%s/%s", work->registry.path,
                                     source->provider, source->version);
    if (stack__fs_exists(release) && !record_read(job, &item->record, release))
        return false;
    item->is_signed = strings_has(&item->record.mirror_hosts, source->host);
    if (item->is_signed)
        return true;
    item->record = (version_record){0};
    return strings_add(job, &item->record.mirror_hosts, source->host);
}

/* `path` is the zip or a copy of it. */
static bool check_zip(job_context *job, record_package *package, const import *item,
                      const mirror_zip *zip, const char *path)
{
    zip_hashes hashes;
    string_list parts;
    const char *sha256 = digest_file(job, path);
    if (!sha256 ||
        !zip_package_hashes(job, &hashes, path, stack__path_base(item->source->provider),
                            zip->platform) ||
        !strings_split(job, &parts, zip->platform, '_')) {
        job_explain(job, "%s", item->title);
        return false;
    }
    *package = (record_package){parts.items[0], parts.items[1], stack__path_base(path), sha256,
                                hashes.unpacked};
    bool files_match = !zip->h1.count || strings_has(&zip->h1, hashes.unpacked) ||
                       strings_has(&zip->h1, hashes.with_folders);
    bool zip_matches = !zip->zh.count || strings_has(&zip->zh, job_format(job, "zh:%s", sha256));
    if (!files_match || !zip_matches)
        return JOB_FAIL(job,
                        "%s does not match its hash in %s.json: it is damaged or has been altered; "
                        "download it again",
                        zip->path, item->source->version);
    return true;
}

static const char *published_hash(const import *item, const char *file_name)
{
    for (size_t i = 0; i < item->old_count; i++)
        if (strcmp(item->record.packages[i].file_name, file_name) == 0)
            return item->record.packages[i].h1;
    return NULL;
}

/* `published` is the hash of the zip that the registry has under this name. */
static bool accept_repeat(job_context *job, import *item, const mirror_zip *zip,
                          const char *published)
{
    record_package package;
    if (!check_zip(job, &package, item, zip, zip->path))
        return false;
    if (strcmp(package.h1, published) != 0)
        return JOB_FAIL(job,
                        "%s for %s is already published with other contents, and is never "
                        "replaced; take that version out of the index.json beside %s",
                        item->title, zip->platform, zip->path);
    return strings_add(job, &item->present, zip->platform);
}

static bool stage_zip(job_context *job, import *item, const mirror_zip *zip)
{
    const char *name = stack__path_base(zip->path), *published = published_hash(item, name);
    if (published)
        return accept_repeat(job, item, zip, published);
    if (item->is_signed) {
        JOB_WARN(job, "%s is left out: %s was published as a release, which gains no platform",
                 zip->path, item->title);
        return true;
    }
    const char *copy = job_path(job, item->staging, name);
    if (!folder_make(job, item->staging, 0777))
        return false;
    if (!file_copy(job, copy, zip->path, 0666))
        return false;
    record_package package;
    if (!check_zip(job, &package, item, zip, copy))
        return false;
    if (!record_add_package(job, &item->record, &package))
        return false;
    return strings_add(job, &item->added, zip->platform);
}

static bool stage(const importer *work, import *item, const mirror_version *source, size_t number)
{
    job_context *job = work->job;
    const char *entry = registry_imported(job, source->host, source->provider, source->version);
    *item = (import){
        .source = source,
        .title = job_format(job, "%s/%s %s", source->host, source->provider, source->version),
        .folder = job_path(job, work->registry.path, entry),
        .staging = job_format(job, "%s/%zu", work->registry.staging, number),
    };
    bool ok = find_record(work, item);
    item->old_count = item->record.package_count;
    for (size_t i = 0; ok && i < source->zip_count; i++)
        ok = stage_zip(job, item, &source->zips[i]);
    return ok;
}

static bool commit(job_context *job, const import *item)
{
    if (!item->added.count)
        return true;
    bool ok = folder_make(job, item->folder, 0777);
    for (size_t i = item->old_count; ok && i < item->record.package_count; i++) {
        const char *name = item->record.packages[i].file_name;
        ok = file_move(job, job_path(job, item->folder, name), job_path(job, item->staging, name));
    }
    return ok && record_save(job, job_path(job, item->folder, REGISTRY_RECORD), &item->record);
}

static bool add_result(job_context *job, string_list *results, const import *item,
                       const string_list *platforms)
{
    return !platforms->count || strings_add(job, results,
                                            job_format(job, "%s for %s", item->title,
                                                       strings_join(job, platforms, ", ")));
}

static bool publish(const importer *work, const mirror_folder *found)
{
    job_context *job = work->job;
    import *items = stack__arena_array(&job->arena, found->count, sizeof *items);
    if (!items)
        return false;
    for (size_t i = 0; i < found->count; i++)
        if (!stage(work, &items[i], &found->versions[i], i))
            return false;
    for (size_t i = 0; i < found->count; i++) {
        const char *provider = found->versions[i].provider;
        bool is_last =
            i + 1 == found->count || strcmp(provider, found->versions[i + 1].provider) != 0;
        if (!commit(job, &items[i]))
            return false;
        /* Even with nothing new, the update finishes the work of a publisher that was killed. */
        if (is_last && !registry_update_mirror(job, &work->registry, provider))
            return false;
        if (!add_result(job, &work->publication->added, &items[i], &items[i].added))
            return false;
        if (!add_result(job, &work->publication->present, &items[i], &items[i].present))
            return false;
    }
    return true;
}

bool publish_mirror(job_context *job, mirror_publication *publication)
{
    importer work = {.job = job, .publication = publication};
    mirror_folder found;
    if (!mirror_folder_read(job, &found, publication->folder))
        return false;
    if (!registry_open(job, &work.registry, publication->registry))
        return false;
    bool ok = publish(&work, &found);
    registry_close(&work.registry);
    return ok;
}
