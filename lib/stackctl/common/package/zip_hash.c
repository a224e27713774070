#include "stackctl/common/package/zip_hash.h"

#include "stackctl/common/digest.h"
#include "stackctl/common/names.h"
#include "stackctl/common/package/tree.h"
#include "stackctl/common/package/zip.h"

#include <string.h>

#define EMPTY_SHA256 "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

enum {
    MAX_NAMES_MIB = 64
};

typedef struct package {
    zip_reader zip;
    zip_entry entry; /* The one being read. */
    const char *program_prefix;
    zip_entry program; /* The first by name, which is the one that Terraform runs. */
    string_list sum_lines, folder_lines;
} package;

static bool produce_entry(job_context *job, void *source, byte_sink *sink, void *context)
{
    package *in = source;
    return zip_stream(job, &in->zip, &in->entry, sink, context);
}

static bool add_entry(job_context *job, package *in)
{
    const char *name = in->entry.name;
    bool is_folder = in->entry.kind == STACK__FS_FOLDER;
    string_list *lines = is_folder ? &in->folder_lines : &in->sum_lines;
    if (in->entry.kind == STACK__FS_OTHER)
        return JOB_FAIL(job, "%s holds something other than files and folders", in->zip.name);
    if (lines->count == TREE_MAX_FILES)
        return JOB_FAIL(job, "%s holds more than %d %s", in->zip.name, TREE_MAX_FILES,
                        is_folder ? "folders" : "files");
    if (!is_folder && stack__text_has_prefix(name, in->program_prefix) && !strchr(name, '/') &&
        (!in->program.name || strcmp(name, in->program.name) < 0))
        in->program = in->entry;
    const char *sum = is_folder ? EMPTY_SHA256 : digest_sha256(job, produce_entry, in);
    return sum && strings_add(job, lines, digest_sum_line(job, sum, name));
}

static bool read_package(job_context *job, package *in, const char *path)
{
    bool ok = zip_open(job, &in->zip, path);
    if (ok && in->zip.end - in->zip.next > (int64_t)MAX_NAMES_MIB << 20)
        ok = JOB_FAIL(job, "the list of files in %s is over %d MiB", in->zip.name, MAX_NAMES_MIB);
    while (ok && zip_has_more(&in->zip))
        ok = zip_next(job, &in->zip, &in->entry) && add_entry(job, in);
    zip_close(&in->zip);
    return ok;
}

static bool hash_package(job_context *job, zip_hashes *hashes, const char *path, const char *type,
                         const char *platform)
{
    package in = {.program_prefix = job_format(job, PROVIDER_PREFIX "%s", type)};
    if (!read_package(job, &in, path))
        return false;
    if (!in.program.name)
        return JOB_FAIL(job, "%s has no %s at its top level", in.zip.name, in.program_prefix);
    if (!in.program.executable && !stack__text_has_prefix(platform, "windows_"))
        return JOB_FAIL(job, "%s in %s is not executable, so Terraform could not run it",
                        in.program.name, in.zip.name);
    hashes->unpacked = digest_package(job, &in.sum_lines);
    for (size_t i = 0; i < in.folder_lines.count; i++)
        if (!strings_add(job, &in.sum_lines, in.folder_lines.items[i]))
            return false;
    hashes->with_folders = digest_package(job, &in.sum_lines);
    return hashes->unpacked && hashes->with_folders;
}

bool zip_package_hashes(job_context *job, zip_hashes *hashes, const char *path, const char *type,
                        const char *platform)
{
    job_context reading = {0};
    zip_hashes found;
    bool ok = hash_package(&reading, &found, path, type, platform);
    if (ok)
        *hashes = (zip_hashes){job_format(job, "%s", found.unpacked),
                               job_format(job, "%s", found.with_folders)};
    else
        job_fail(job, JOB_FAILED, "%s", job_error(&reading));
    job_free(&reading);
    return ok && !job->arena.failed;
}

const char *zip_package_hash(job_context *job, const char *path, const char *type,
                             const char *platform)
{
    zip_hashes hashes;
    return zip_package_hashes(job, &hashes, path, type, platform) ? hashes.unpacked : NULL;
}
