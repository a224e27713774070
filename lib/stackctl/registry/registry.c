#include "stackctl/registry/registry.h"

#include "stackctl/common/document.h"
#include "stackctl/common/files.h"

#include <string.h>

enum {
    FORMAT_VERSION = 1,
    LOCK_SECONDS = 600
};

bool registry_check(job_context *job, const char *path)
{
    const char *marker = job_path(job, path, REGISTRY_MARKER);
    if (!stack__fs_exists(marker))
        return JOB_FAIL(job,
                        "%s is not a registry: it has no " REGISTRY_MARKER "; `stackctl registry "
                        "publish` makes one of a new or empty folder",
                        path);
    json_t *document = document_read(job, marker);
    json_int_t version = json_integer_value(json_object_get(document, "format_version"));
    json_decref(document);
    if (version != FORMAT_VERSION)
        return JOB_FAIL(job, "%s does not have format_version %d; use a newer stackctl", marker,
                        FORMAT_VERSION);
    return true;
}

/* What version control and a fresh file system leave there does not count. */
static bool is_empty(job_context *job, const char *path)
{
    string_list names;
    if (!folder_list(job, &names, path))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i][0] != '.' && strcmp(names.items[i], "lost+found") != 0)
            return false;
    return true;
}

bool registry_open(job_context *job, registry_folder *registry, const char *path)
{
    if (!folder_make(job, path, 0777))
        return false;
    /* Publishers that race to create a registry all write the same marker. */
    if (is_empty(job, path) && !document_save(job, job_path(job, path, REGISTRY_MARKER),
                                              json_pack("{si}", "format_version", FORMAT_VERSION)))
        return false;
    if (!registry_check(job, path))
        return false;

    *registry = (registry_folder){
        .path = path,
        .staging = job_path(job, path, ".staging"),
        .lock = file_lock(job, job_path(job, path, ".lock"), 0666, LOCK_SECONDS),
    };
    if (registry->lock < 0)
        return false;
    stack__dir_remove(registry->staging); /* What a killed publisher left. */
    if (stack__fs_exists(registry->staging))
        job_fail(job, JOB_FAILED, "cannot remove %s, left by an earlier run", registry->staging);
    else if (folder_make(job, registry->staging, 0777))
        return true;
    stack__fs_close(registry->lock);
    return false;
}

void registry_close(registry_folder *registry)
{
    stack__dir_remove(registry->staging);
    stack__fs_close(registry->lock);
}

bool registry_check_free(job_context *job, const registry_folder *registry, const char *entry,
                         const char *title)
{
    if (stack__fs_exists(job_path(job, registry->path, entry)))
        return JOB_FAIL(job, "%s is already published and is never replaced; publish a new version",
                        title);
    return true;
}

const char *registry_imported(job_context *job, const char *host, const char *provider,
                              const char *version)
{
    return job_format(job, REGISTRY_IMPORTED "/%s/%s/%s", host, provider, version);
}

bool registry_commit(job_context *job, const registry_folder *registry, const char *entry)
{
    const char *path = job_path(job, registry->path, entry);
    if (!folder_make(job, parent_folder(job, path), 0777))
        return false;
    return file_move(job, path, registry->staging);
}
