#include "tool/registry/record.h"

#include "tool/common/files.h"
#include "tool/common/names.h"
#include "tool/registry/registry.h"

#include <string.h>

json_t *stack__json_push(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *stack__json_strings(const stack__strings *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        array = stack__json_push(array, json_string(list->items[i]));
    return array;
}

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
            stack__json_push(packages, json_pack("{ss,ss,ss,ss,ss}", "os", package->os, "arch",
                                                 package->arch, "filename", package->file_name,
                                                 "sha256", package->sha256, "h1", package->h1));
    }
    return stack__json_save(job, path,
                            json_pack("{so,so,so}", "protocols",
                                      stack__json_strings(&record->protocols), "mirror_hosts",
                                      stack__json_strings(&record->mirror_hosts), "packages",
                                      packages));
}

static const char *text_of(stack__job *job, stack__json value)
{
    const char *text = stack__json_decode(&job->arena, value, NULL);
    return text ? text : "";
}

static bool read_list(stack__job *job, stack__strings *list, stack__json array,
                      bool (*is_valid)(const char *))
{
    for (stack__json item = {0}; stack__json_next(array, NULL, &item);) {
        const char *text = text_of(job, item);
        if (!is_valid(text) || !stack__strings_add(job, list, text))
            return false;
    }
    return array.kind == STACK__JSON_ARRAY;
}

static bool read_packages(stack__job *job, stack__record *record, stack__json array)
{
    for (stack__json item = {0}; stack__json_next(array, NULL, &item);) {
        const stack__record_package package = {
            .os = text_of(job, stack__json_get(item, "os")),
            .arch = text_of(job, stack__json_get(item, "arch")),
            .file_name = text_of(job, stack__json_get(item, "filename")),
            .sha256 = text_of(job, stack__json_get(item, "sha256")),
            .h1 = text_of(job, stack__json_get(item, "h1")),
        };
        if (!stack__has_prefix(package.file_name, STACK__PROVIDER_PREFIX) ||
            strchr(package.file_name, '/') || !stack__record_add_package(job, record, &package))
            return false;
    }
    return record->package_count > 0;
}

bool stack__record_parse(stack__job *job, stack__record *record, stack__text text,
                         const char *origin)
{
    stack__json root;
    *record = (stack__record){0};
    if (!stack__parse_json_object(job, &root, text, origin))
        return false;
    if (read_list(job, &record->protocols, stack__json_get(root, "protocols"),
                  stack__is_protocol) &&
        read_list(job, &record->mirror_hosts, stack__json_get(root, "mirror_hosts"),
                  stack__is_host) &&
        read_packages(job, record, stack__json_get(root, "packages")))
        return true;
    return STACK__FAIL(job, "%s is damaged; restore it from a backup", origin);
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
            stack__job_exhaust(job);
    }
    return json_pack("{so}", "archives", archives);
}
