/* A mirror has no signatures, so its versions stay out of the provider registry. Each new zip is
 * copied first and checked afterwards, and none is published until all have been checked. */
#include "stackctl/common/digest.h"
#include "stackctl/common/package/pack.h"
#include "stackctl/registry/publish/mirror_folder.h"
#include "stackctl/registry/publish/publish.h"
#include "stackctl/registry/record.h"
#include "stackctl/registry/registry.h"

#include <string.h>

typedef struct importer {
    stack__job *job;
    stack__mirror_publication *publication;
    stack__registry registry;
} importer;

/* One version on its way in. */
typedef struct import {
    const stack__mirror_version *source;
    const char *title, *folder, *staging;
    stack__record record; /* What the registry has, and then what is added. */
    size_t old_count;
    bool is_signed;                /* `publish provider` put it there. */
    stack__strings added, present; /* Platforms. */
} import;

static bool find_record(const importer *work, import *item)
{
    stack__job *job = work->job;
    const stack__mirror_version *source = item->source;
    if (stack__fs_exists(stack__job_path(job, item->folder, STACK__REGISTRY_RECORD)))
        return stack__record_read(job, &item->record, item->folder);
    const char *release = stack__job_format(job, "%s/" STACK__REGISTRY_PROVIDERS "/%s/%s",
                                            work->registry.path, source->provider, source->version);
    if (stack__fs_exists(release) && !stack__record_read(job, &item->record, release))
        return false;
    item->is_signed = stack__strings_has(&item->record.mirror_hosts, source->host);
    if (item->is_signed)
        return true;
    item->record = (stack__record){0};
    return stack__strings_add(job, &item->record.mirror_hosts, source->host);
}

/* `path` is the zip or a copy of it. */
static bool check_zip(stack__job *job, stack__record_package *package, const import *item,
                      const stack__mirror_zip *zip, const char *path)
{
    stack__zip_hashes hashes;
    stack__strings parts;
    const char *sha256 = stack__sha256_file(job, path);
    if (!sha256 ||
        !stack__zip_package_hashes(job, &hashes, path, stack__path_base(item->source->provider),
                                   zip->platform) ||
        !stack__strings_split(job, &parts, zip->platform, '_')) {
        stack__job_explain(job, "%s", item->title);
        return false;
    }
    *package = (stack__record_package){parts.items[0], parts.items[1], stack__path_base(path),
                                       sha256, hashes.unpacked};
    bool files_match = !zip->h1.count || stack__strings_has(&zip->h1, hashes.unpacked) ||
                       stack__strings_has(&zip->h1, hashes.with_folders);
    bool zip_matches =
        !zip->zh.count || stack__strings_has(&zip->zh, stack__job_format(job, "zh:%s", sha256));
    if (!files_match || !zip_matches)
        return STACK__FAIL(
            job,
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

static bool stage_zip(stack__job *job, import *item, const stack__mirror_zip *zip)
{
    const char *name = stack__path_base(zip->path), *published = published_hash(item, name);
    stack__record_package package;
    if (published)
        return check_zip(job, &package, item, zip, zip->path) &&
               (strcmp(package.h1, published) == 0 ||
                STACK__FAIL(job,
                            "%s for %s is already published with other contents, and is never "
                            "replaced; take that version out of the index.json beside %s",
                            item->title, zip->platform, zip->path)) &&
               stack__strings_add(job, &item->present, zip->platform);
    if (item->is_signed) {
        STACK__WARN(job, "%s is left out: %s was published as a release, which gains no platform",
                    zip->path, item->title);
        return true;
    }
    const char *copy = stack__job_path(job, item->staging, name);
    if (!stack__folder_make(job, item->staging, 0777))
        return false;
    if (!stack__file_copy(job, copy, zip->path, 0666))
        return false;
    if (!check_zip(job, &package, item, zip, copy))
        return false;
    if (!stack__record_add_package(job, &item->record, &package))
        return false;
    return stack__strings_add(job, &item->added, zip->platform);
}

static bool stage(const importer *work, import *item, const stack__mirror_version *source,
                  size_t number)
{
    stack__job *job = work->job;
    const char *entry =
        stack__registry_imported(job, source->host, source->provider, source->version);
    *item = (import){
        .source = source,
        .title =
            stack__job_format(job, "%s/%s %s", source->host, source->provider, source->version),
        .folder = stack__job_path(job, work->registry.path, entry),
        .staging = stack__job_format(job, "%s/%zu", work->registry.staging, number),
    };
    bool ok = find_record(work, item);
    item->old_count = item->record.package_count;
    for (size_t i = 0; ok && i < source->zip_count; i++)
        ok = stage_zip(job, item, &source->zips[i]);
    return ok;
}

static bool commit(stack__job *job, const import *item)
{
    if (!item->added.count)
        return true;
    bool ok = stack__folder_make(job, item->folder, 0777);
    for (size_t i = item->old_count; ok && i < item->record.package_count; i++) {
        const char *name = item->record.packages[i].file_name;
        ok = stack__file_move(job, stack__job_path(job, item->folder, name),
                              stack__job_path(job, item->staging, name));
    }
    return ok && stack__record_save(job, stack__job_path(job, item->folder, STACK__REGISTRY_RECORD),
                                    &item->record);
}

static bool add_result(stack__job *job, stack__strings *results, const import *item,
                       const stack__strings *platforms)
{
    return !platforms->count ||
           stack__strings_add(job, results,
                              stack__job_format(job, "%s for %s", item->title,
                                                stack__strings_join(job, platforms, ", ")));
}

static bool publish(const importer *work, const stack__mirror_folder *found)
{
    stack__job *job = work->job;
    import *items = stack__arena_array(&job->arena, found->count, sizeof *items);
    bool ok = items;
    for (size_t i = 0; ok && i < found->count; i++)
        ok = stage(work, &items[i], &found->versions[i], i);
    for (size_t i = 0; ok && i < found->count; i++) {
        const char *provider = found->versions[i].provider;
        bool is_last =
            i + 1 == found->count || strcmp(provider, found->versions[i + 1].provider) != 0;
        /* Even with nothing new, the update finishes the work of a publisher that was killed. */
        ok = commit(job, &items[i]) &&
             (!is_last || stack__registry_update_mirror(job, &work->registry, provider)) &&
             add_result(job, &work->publication->added, &items[i], &items[i].added) &&
             add_result(job, &work->publication->present, &items[i], &items[i].present);
    }
    return ok;
}

bool stack__publish_mirror(stack__job *job, stack__mirror_publication *publication)
{
    importer work = {.job = job, .publication = publication};
    stack__mirror_folder found;
    if (!stack__mirror_folder_read(job, &found, publication->folder))
        return false;
    if (!stack__registry_open(job, &work.registry, publication->registry))
        return false;
    bool ok = publish(&work, &found);
    stack__registry_close(&work.registry);
    return ok;
}
