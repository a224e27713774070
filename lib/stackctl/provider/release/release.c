#include "stackctl/provider/release/release.h"

#include "stackctl/common/digest.h"
#include "stackctl/common/document.h"
#include "stackctl/common/names.h"
#include "stackctl/common/package/gpg.h"
#include "stackctl/common/package/pack.h"
#include "stackctl/common/package/release_files.h"
#include "stackctl/common/package/secrets/files.h"
#include "stackctl/common/package/zip_hash.h"
#include "stackctl/provider/executable.h"

#include <string.h>

typedef struct builder {
    job_context *job;
    release_options *release;
    executable_set executables;
    file_tree included;
    const char *staging;
    stack__buffer sums;
} builder;

static void warn_of_libraries(job_context *job, const provider_executable *executable)
{
    const char *library = executable->header.library;
    if (executable->header.needs_libraries)
        JOB_WARN(job,
                 "%s needs shared libraries%s%s, and will not start on a machine that lacks "
                 "them; release a static build (meson setup -Dstandalone=true)",
                 executable->given, library ? " such as " : "", library ? library : "");
}

static bool identify(builder *build)
{
    job_context *job = build->job;
    release_options *release = build->release;
    executable_set *set = &build->executables;
    if (!executables_inspect(job, set, &release->executables))
        return false;
    if (!executables_ask_version(job, set))
        return false;
    for (size_t i = 0; i < set->count; i++)
        warn_of_libraries(job, &set->items[i]);
    release->type = set->type;
    if (!release->type)
        return JOB_MISUSE(job, "cannot tell the provider's type; name the "
                               "executable " PROVIDER_PREFIX "TYPE");
    release->version = executables_version(job, set, release->version);
    if (!release->version)
        return false;
    return release->skips_version_check || executables_check_version(job, set, release->version);
}

static bool add_include(job_context *job, file_tree *tree, const char *path, const char *output)
{
    size_t length = strlen(path);
    while (length > 1 && is_path_separator(path[length - 1]))
        length--;
    const char *name = stack__path_base(job_copy(job, path, length));
    if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return JOB_MISUSE(job, "cannot include \"%s\"; give a path that ends in a name", path);
    if (stack__text_has_prefix(name, PROVIDER_PREFIX))
        return JOB_MISUSE(job,
                          "cannot include %s: Terraform could take a file of that name for "
                          "the provider; rename it",
                          path);
    return tree_add_public(job, tree, name, path, output);
}

static bool gather_includes(builder *build)
{
    const string_list *includes = &build->release->includes;
    const char *output = real_path(build->job, build->release->output);
    for (size_t i = 0; output && i < includes->count; i++)
        if (!add_include(build->job, &build->included, includes->items[i], output))
            return false;
    return output;
}

/* The path at which to write one of the release's files. */
static const char *stage(builder *build, const char *suffix)
{
    release_options *release = build->release;
    const char *name = release_file(build->job, release->type, release->version, suffix);
    strings_add(build->job, &release->files, name);
    return job_path(build->job, build->staging, name);
}

static bool record_sum(builder *build, const char *path)
{
    job_context *job = build->job;
    const char *sum = digest_file(job, path);
    if (!sum)
        return false;
    stack__buffer_string(&build->sums, digest_sum_line(job, sum, stack__path_base(path)));
    return strings_add(job, &build->release->lock_hashes, job_format(job, "zh:%s", sum));
}

static bool write_zip(builder *build, const provider_executable *executable)
{
    job_context *job = build->job;
    release_options *release = build->release;
    const char *platform = executable->platform;
    const char *name = executable_file(job, release->type, release->version, platform);
    file_tree tree = {0};
    if (!tree_add(job, &tree, name, executable->path))
        return false;
    tree.files[0].executable = true;
    for (size_t i = 0; i < build->included.count; i++)
        if (!tree_append(job, &tree, &build->included.files[i]))
            return false;

    const char *path = stage(build, job_format(job, "%s.zip", platform));
    if (!pack_tree(job, path, PACK_ZIP, &tree) || !record_sum(build, path))
        return false;
    const char *hash = zip_package_hash(job, path, release->type, platform);
    return hash && strings_add(job, &release->lock_hashes, hash);
}

static bool write_zips(builder *build)
{
    for (size_t i = 0; i < build->executables.count; i++)
        if (!write_zip(build, &build->executables.items[i]))
            return false;
    return true;
}

static bool write_manifest(builder *build)
{
    const char *path = stage(build, RELEASE_MANIFEST);
    stack__text manifest = document_dump(build->job,
                                         json_pack("{si,s{s[s]}}", "version", 1, "metadata",
                                                   "protocol_versions", build->release->protocol),
                                         0);
    return file_write(build->job, path, manifest, 0666) && record_sum(build, path);
}

static bool write_sums(builder *build)
{
    job_context *job = build->job;
    release_options *release = build->release;
    const char *sums = stage(build, RELEASE_SUMS);
    if (!file_write(job, sums, job_take(job, &build->sums), 0666))
        return false;
    if (!release->signing_key)
        return true;
    gpg_signer signer;
    if (!gpg_sign(job, &signer, stage(build, RELEASE_SIGNATURE), sums, release->signing_key,
                  release->passphrase_file))
        return false;
    release->fingerprint = signer.fingerprint;
    return file_write_string(job, stage(build, RELEASE_KEY), signer.public_key);
}

static bool deliver(const builder *build)
{
    job_context *job = build->job;
    const release_options *release = build->release;
    /* An earlier build's signature would not match the new sums. */
    const char *signature = release_file(job, release->type, release->version, RELEASE_SIGNATURE);
    stack__fs_remove(job_path(job, release->output, signature));
    for (size_t i = 0; i < release->files.count; i++) {
        const char *name = release->files.items[i];
        if (!file_move(job, job_path(job, release->output, name),
                       job_path(job, build->staging, name)))
            return false;
    }
    return true;
}

bool release_build(job_context *job, release_options *release)
{
    if (!release->protocol)
        release->protocol = "6.0";
    if (!is_protocol(release->protocol))
        return JOB_MISUSE(job, "\"%s\" is not a protocol version; write 5.0 or 6.0",
                          release->protocol);
    builder build = {.job = job, .release = release};
    if (!identify(&build) || !folder_make(job, release->output, 0777) || !gather_includes(&build))
        return false;
    build.staging = folder_make_temporary(job, release->output);
    if (!build.staging)
        return false;
    bool ok = write_zips(&build) && write_manifest(&build) && write_sums(&build) && deliver(&build);
    strings_sort(&release->lock_hashes);
    stack__buffer_free(&build.sums);
    stack__dir_remove(build.staging);
    return ok;
}
