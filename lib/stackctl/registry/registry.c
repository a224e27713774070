#include "stackctl/registry/registry.h"

#include "stackctl/common/document.h"
#include "stackctl/common/files.h"

#include <string.h>

enum {
    FORMAT_VERSION = 1,
    LOCK_SECONDS = 600
};

bool stack__registry_check(stack__job *job, const char *path)
{
    const char *marker = stack__job_path(job, path, STACK__REGISTRY_MARKER);
    if (!stack__fs_exists(marker))
        return STACK__FAIL(job,
                           "%s is not a registry: it has no " STACK__REGISTRY_MARKER
                           "; `stackctl registry "
                           "publish` makes one of a new or empty folder",
                           path);
    json_t *document = stack__document_read(job, marker);
    json_int_t version = json_integer_value(json_object_get(document, "format_version"));
    json_decref(document);
    if (version != FORMAT_VERSION)
        return STACK__FAIL(job, "%s does not have format_version %d; use a newer stackctl", marker,
                           FORMAT_VERSION);
    return true;
}

/* What version control and a fresh file system leave there does not count. */
static bool is_empty(stack__job *job, const char *path)
{
    stack__strings names;
    if (!stack__folder_list(job, &names, path))
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i][0] != '.' && strcmp(names.items[i], "lost+found") != 0)
            return false;
    return true;
}

bool stack__registry_open(stack__job *job, stack__registry *registry, const char *path)
{
    if (!stack__folder_make(job, path, 0777))
        return false;
    /* Publishers that race to create a registry all write the same marker. */
    if (is_empty(job, path) &&
        !stack__document_save(job, stack__job_path(job, path, STACK__REGISTRY_MARKER),
                              json_pack("{si}", "format_version", FORMAT_VERSION)))
        return false;
    if (!stack__registry_check(job, path))
        return false;

    *registry = (stack__registry){
        .path = path,
        .staging = stack__job_path(job, path, ".staging"),
        .lock = stack__file_lock(job, stack__job_path(job, path, ".lock"), 0666, LOCK_SECONDS),
    };
    if (registry->lock < 0)
        return false;
    stack__dir_remove(registry->staging); /* What a killed publisher left. */
    if (stack__fs_exists(registry->staging))
        stack__job_fail(job, STACK__FAILED, "cannot remove %s, left by an earlier run",
                        registry->staging);
    else if (stack__folder_make(job, registry->staging, 0777))
        return true;
    stack__fs_close(registry->lock);
    return false;
}

void stack__registry_close(stack__registry *registry)
{
    stack__dir_remove(registry->staging);
    stack__fs_close(registry->lock);
}

bool stack__registry_check_free(stack__job *job, const stack__registry *registry, const char *entry,
                                const char *title)
{
    if (stack__fs_exists(stack__job_path(job, registry->path, entry)))
        return STACK__FAIL(
            job, "%s is already published and is never replaced; publish a new version", title);
    return true;
}

const char *stack__registry_imported(stack__job *job, const char *host, const char *provider,
                                     const char *version)
{
    return stack__job_format(job, STACK__REGISTRY_IMPORTED "/%s/%s/%s", host, provider, version);
}

bool stack__registry_commit(stack__job *job, const stack__registry *registry, const char *entry)
{
    const char *path = stack__job_path(job, registry->path, entry);
    if (!stack__folder_make(job, stack__parent_folder(job, path), 0777))
        return false;
    return stack__file_move(job, path, registry->staging);
}
