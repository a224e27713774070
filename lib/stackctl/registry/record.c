#include "stackctl/registry/record.h"

#include "stackctl/common/names.h"
#include "stackctl/registry/registry.h"

#include <string.h>

bool stack__record_add_package(stack__job *job, stack__record *record,
                               const stack__record_package *package)
{
    stack__record_package *packages =
        stack__job_grow(job, record->packages, record->package_count, sizeof *packages);
    if (!packages)
        return false;
    packages[record->package_count++] = *package;
    record->packages = packages;
    return true;
}

bool stack__record_save(stack__job *job, const char *path, const stack__record *record)
{
    json_t *packages = json_array();
    for (size_t i = 0; i < record->package_count; i++) {
        const stack__record_package *package = &record->packages[i];
        packages =
            stack__document_push(packages, json_pack("{ss,ss,ss,ss,ss}", "os", package->os, "arch",
                                                     package->arch, "filename", package->file_name,
                                                     "sha256", package->sha256, "h1", package->h1));
    }
    return stack__document_save(job, path,
                                json_pack("{so,so,so}", "protocols",
                                          stack__document_list(&record->protocols), "mirror_hosts",
                                          stack__document_list(&record->mirror_hosts), "packages",
                                          packages));
}

static bool read_package(stack__job *job, stack__record *record, json_t *item)
{
    stack__record_package package;
    if (json_unpack(item, "{ss,ss,ss,ss,ss}", "os", &package.os, "arch", &package.arch, "filename",
                    &package.file_name, "sha256", &package.sha256, "h1", &package.h1) != 0)
        return false;
    const char **texts[] = {&package.os, &package.arch, &package.file_name, &package.sha256,
                            &package.h1};
    for (size_t i = 0; i < STACK__COUNT(texts); i++)
        *texts[i] = stack__job_format(job, "%s", *texts[i]);
    return stack__has_prefix(package.file_name, STACK__PROVIDER_PREFIX) &&
           !strpbrk(package.file_name, "/\\:") && stack__record_add_package(job, record, &package);
}

bool stack__record_take(stack__job *job, stack__record *record, json_t *document,
                        const char *origin)
{
    *record = (stack__record){0};
    const json_t *packages = json_object_get(document, "packages");
    bool ok = json_array_size(packages) > 0 &&
              stack__document_strings(job, &record->protocols,
                                      json_object_get(document, "protocols"), stack__is_protocol) &&
              stack__document_strings(job, &record->mirror_hosts,
                                      json_object_get(document, "mirror_hosts"), stack__is_host);
    for (size_t i = 0; ok && i < json_array_size(packages); i++)
        ok = read_package(job, record, json_array_get(packages, i));
    json_decref(document);
    if (!ok)
        return STACK__FAIL(job, "%s is damaged; restore it from a backup", origin);
    return true;
}

bool stack__record_read(stack__job *job, stack__record *record, const char *folder)
{
    const char *path = stack__job_path(job, folder, STACK__REGISTRY_RECORD);
    return stack__record_take(job, record, stack__document_read(job, path), path);
}

json_t *stack__record_mirror_listing(stack__job *job, const stack__record *record,
                                     const stack__strings *urls)
{
    json_t *archives = json_object();
    for (size_t i = 0; i < record->package_count; i++) {
        const stack__record_package *package = &record->packages[i];
        if (json_object_set_new(archives,
                                stack__job_format(job, "%s_%s", package->os, package->arch),
                                json_pack("{ss,s[s,s+]}", "url", urls->items[i], "hashes",
                                          package->h1, "zh:", package->sha256)) != 0)
            job->arena.failed = true;
    }
    return json_pack("{so}", "archives", archives);
}
