#include "stackctl/registry/record.h"

#include "stackctl/common/names.h"
#include "stackctl/registry/registry.h"

#include <string.h>

bool record_add_package(job_context *job, version_record *record, const record_package *package)
{
    record_package *packages =
        job_grow(job, record->packages, record->package_count, sizeof *packages);
    if (!packages)
        return false;
    packages[record->package_count++] = *package;
    record->packages = packages;
    return true;
}

bool record_save(job_context *job, const char *path, const version_record *record)
{
    json_t *packages = json_array();
    for (size_t i = 0; i < record->package_count; i++) {
        const record_package *package = &record->packages[i];
        packages = document_push(packages, json_pack("{ss,ss,ss,ss,ss}", "os", package->os, "arch",
                                                     package->arch, "filename", package->file_name,
                                                     "sha256", package->sha256, "h1", package->h1));
    }
    return document_save(job, path,
                         json_pack("{so,so,so}", "protocols", document_list(&record->protocols),
                                   "mirror_hosts", document_list(&record->mirror_hosts), "packages",
                                   packages));
}

static bool read_package(job_context *job, version_record *record, json_t *item)
{
    record_package package;
    if (json_unpack(item, "{ss,ss,ss,ss,ss}", "os", &package.os, "arch", &package.arch, "filename",
                    &package.file_name, "sha256", &package.sha256, "h1", &package.h1) != 0)
        return false;
    const char **texts[] = {&package.os, &package.arch, &package.file_name, &package.sha256,
                            &package.h1};
    for (size_t i = 0; i < STACK__COUNT(texts); i++)
        *texts[i] = job_format(job, "%s", *texts[i]);
    return stack__text_has_prefix(package.file_name, PROVIDER_PREFIX) &&
           !strpbrk(package.file_name, "/\\:") && record_add_package(job, record, &package);
}

bool record_take(job_context *job, version_record *record, json_t *document, const char *origin)
{
    *record = (version_record){0};
    const json_t *packages = json_object_get(document, "packages");
    bool ok = json_array_size(packages) > 0 &&
              document_strings(job, &record->protocols, json_object_get(document, "protocols"),
                               is_protocol) &&
              document_strings(job, &record->mirror_hosts,
                               json_object_get(document, "mirror_hosts"), is_host);
    for (size_t i = 0; ok && i < json_array_size(packages); i++)
        ok = read_package(job, record, json_array_get(packages, i));
    json_decref(document);
    if (!ok)
        return JOB_FAIL(job, "%s is damaged; restore it from a backup", origin);
    return true;
}

bool record_read(job_context *job, version_record *record, const char *folder)
{
    const char *path = job_path(job, folder, REGISTRY_RECORD);
    return record_take(job, record, document_read(job, path), path);
}

json_t *record_mirror_listing(job_context *job, const version_record *record,
                              const string_list *urls)
{
    json_t *archives = json_object();
    for (size_t i = 0; i < record->package_count; i++) {
        const record_package *package = &record->packages[i];
        if (json_object_set_new(archives, job_format(job, "%s_%s", package->os, package->arch),
                                json_pack("{ss,s[s,s+]}", "url", urls->items[i], "hashes",
                                          package->h1, "zh:", package->sha256)) != 0)
            job->arena.failed = true;
    }
    return json_pack("{so}", "archives", archives);
}
