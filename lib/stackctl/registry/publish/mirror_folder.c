#include "stackctl/registry/publish/mirror_folder.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"
#include "stackctl/common/names.h"
#include "stackctl/common/package/release_files.h"

#include <string.h>

#define REMAKE "; run `terraform providers mirror` again"

enum {
    MAX_ZIPS = 10000
};

enum {
    HOST,
    NAMESPACE,
    TYPE,
    LEVELS
};

typedef struct reader {
    job_context *job;
    mirror_folder *found;
    const char *names[LEVELS]; /* Of the folders that lead to the one being read. */
    name_set listed;           /* The zips that this provider's listings name. */
    size_t zip_count;
} reader;

static bool read_listing(job_context *job, stack__json *members, const char *path, const char *name)
{
    stack__text text;
    stack__json root;
    if (!stack__fs_exists(path))
        return JOB_FAIL(
            job, "%s is missing; give the whole folder that `terraform providers mirror` wrote",
            path);
    if (!input_read_text(job, &text, path, SMALL_FILE_LIMIT))
        return false;
    if (!input_parse_object(job, &root, text, path))
        return false;
    *members = stack__json_get(root, name);
    if (members->kind != STACK__JSON_OBJECT || !stack__json_count(*members))
        return JOB_FAIL(job, "%s lists no \"%s\"" REMAKE, path, name);
    return true;
}

static bool read_hashes(job_context *job, mirror_zip *zip, stack__json hashes)
{
    for (stack__json item = {0}; stack__json_next(hashes, NULL, &item);) {
        const char *hash = job_decode(job, item);
        if (stack__text_has_prefix(hash, "h1:"))
            strings_add(job, &zip->h1, hash);
        else if (stack__text_has_prefix(hash, "zh:"))
            strings_add(job, &zip->zh, hash);
    }
    return (zip->h1.count || zip->zh.count) && !job->arena.failed;
}

static bool read_zip(reader *in, mirror_version *version, const char *listing, const char *platform,
                     stack__json entry)
{
    job_context *job = in->job;
    if (++in->zip_count > MAX_ZIPS)
        return JOB_FAIL(job, "the mirror lists more than %d zips; publish it in parts", MAX_ZIPS);
    if (!is_platform(platform))
        return JOB_FAIL(job, "%s: \"%.100s\" is not a platform such as linux_amd64" REMAKE, listing,
                        platform);
    for (size_t i = 0; i < version->zip_count; i++)
        if (strcmp(version->zips[i].platform, platform) == 0)
            return JOB_FAIL(job, "%s lists %s twice" REMAKE, listing, platform);
    const char *name =
        release_file(job, in->names[TYPE], version->version, job_format(job, "%s.zip", platform));
    if (!stack__json_is(stack__json_get(entry, "url"), name))
        return JOB_FAIL(job, "%s: the url for %s must be %s, a file beside it" REMAKE, listing,
                        platform, name);
    mirror_zip zip = {.platform = platform,
                      .path = job_path(job, parent_folder(job, listing), name)};
    if (!read_hashes(job, &zip, stack__json_get(entry, "hashes")))
        return JOB_FAIL(job, "%s has no h1: or zh: hash to check %s with" REMAKE, listing, name);
    if (!stack__fs_exists(zip.path))
        return JOB_FAIL(job, "%s is listed but missing; copy the whole folder", zip.path);
    name_set_add(job, &in->listed, name, strlen(name));
    version->zips = job_grow(job, version->zips, version->zip_count, sizeof zip);
    if (version->zips)
        version->zips[version->zip_count++] = zip;
    return version->zips;
}

static bool read_version(reader *in, const char *folder, const char *number)
{
    job_context *job = in->job;
    if (!is_semantic_version(number))
        return JOB_FAIL(job,
                        "%s/index.json lists \"%.100s\", which is not a version such as 1.2.0 or "
                        "1.2.0-rc.1; take it out of that file",
                        folder, number);
    mirror_version version = {
        .host = in->names[HOST],
        .provider = job_path(job, in->names[NAMESPACE], in->names[TYPE]),
        .version = number,
    };
    const char *listing = job_format(job, "%s/%s.json", folder, number);
    stack__json archives;
    if (!read_listing(job, &archives, listing, "archives"))
        return false;
    for (stack__json key, entry = {0}; stack__json_next(archives, &key, &entry);)
        if (!read_zip(in, &version, listing, job_decode(job, key), entry))
            return false;
    mirror_folder *found = in->found;
    found->versions = job_grow(job, found->versions, found->count, sizeof version);
    if (found->versions)
        found->versions[found->count++] = version;
    return found->versions;
}

static bool read_provider(reader *in, const char *folder, const string_list *names)
{
    job_context *job = in->job;
    const char *index = job_path(job, folder, "index.json");
    stack__json versions;
    if (!read_listing(job, &versions, index, "versions"))
        return false;
    if (!is_host(in->names[HOST]) || !is_provider_name(in->names[NAMESPACE]) ||
        !is_provider_name(in->names[TYPE]))
        return JOB_FAIL(job,
                        "%s does not end in a provider's HOST/NAMESPACE/TYPE, in lower case" REMAKE,
                        folder);
    if (strchr(in->names[HOST], ':')) {
        JOB_WARN(
            job,
            "%s is left out: Terraform cannot ask a mirror for a provider whose host has a port",
            folder);
        return true;
    }
    string_list numbers = {0};
    in->listed = (name_set){0};
    for (stack__json key, entry = {0}; stack__json_next(versions, &key, &entry);) {
        const char *number = job_decode(job, key);
        if (strings_has(&numbers, number))
            return JOB_FAIL(job, "%s lists %s twice" REMAKE, index, number);
        if (!strings_add(job, &numbers, number) || !read_version(in, folder, number))
            return false;
    }
    name_set_sort(&in->listed);
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i], *path = job_path(job, folder, name);
        if (*name != '.' && (stack__text_has_suffix(name, ".zip") || folder_exists(path)) &&
            !name_set_has(&in->listed, name, strlen(name)))
            JOB_WARN(job, "%s is left out: no listing gives its hash", path);
    }
    return true;
}

static bool read_level(reader *in, const char *folder, size_t level)
{
    string_list names;
    if (!folder_list(in->job, &names, folder))
        return false;
    if (level == LEVELS)
        return read_provider(in, folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = job_path(in->job, folder, name);
        /* A file system and macOS's archiver add these. */
        if (*name == '.' || stack__words_have("lost+found __MACOSX", name, strlen(name)))
            continue;
        in->names[level] = name;
        if (!folder_exists(path))
            JOB_WARN(in->job, "%s is left out: it is in no HOST/NAMESPACE/TYPE folder", path);
        else if (!read_level(in, path, level + 1))
            return false;
    }
    return true;
}

bool mirror_folder_read(job_context *job, mirror_folder *found, const char *path)
{
    *found = (mirror_folder){0};
    reader in = {.job = job, .found = found};
    return read_level(&in, path, HOST) &&
           (found->count || JOB_FAIL(job,
                                     "found no provider to publish at %s/HOST/NAMESPACE/TYPE; "
                                     "give the folder that `terraform providers mirror` wrote",
                                     path));
}
