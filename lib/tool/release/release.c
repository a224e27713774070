#include "tool/release/release.h"

#include "tool/common/digest.h"
#include "tool/common/document.h"
#include "tool/common/names.h"
#include "tool/release/executable.h"
#include "tool/release/gpg.h"
#include "tool/release/pack.h"

#include <string.h>

typedef struct builder {
    stack__job *job;
    stack__release *release;
    stack__executable *executables;
    const char *staging;
    stack__buffer sums;
} builder;

const char *stack__release_file(stack__job *job, const char *type, const char *version,
                                const char *suffix)
{
    return stack__job_format(job, STACK__PROVIDER_PREFIX "%s_%s_%s", type, version, suffix);
}

static bool inspect_operand(stack__job *job, stack__executable *executable, const char *operand)
{
    const char *equals = strchr(operand, '=');
    const char *platform = equals ? stack__job_copy(job, operand, (size_t)(equals - operand)) : "";
    bool named = equals && stack__is_platform(platform);
    const char *path = named ? equals + 1 : operand;
    if (!stack__executable_inspect(job, executable, path))
        return false;
    if (!named && !executable->platform)
        return STACK__MISUSE(job,
                             "cannot tell which platform %s is for; name it, as in "
                             "darwin_arm64=%s",
                             path, path);
    /* Several systems leave their name out of the header, so only the processor must agree. */
    if (named && executable->platform &&
        strcmp(strchr(platform, '_'), strchr(executable->platform, '_')) != 0)
        return STACK__MISUSE(job, "%s is built for %s, not for %s", path, executable->platform,
                             platform);
    if (named)
        executable->platform = platform;
    if (executable->needs_libraries)
        STACK__WARN(job,
                    "%s needs shared libraries, and will not start on a machine that lacks "
                    "them; release a static build (meson setup -Dstandalone=true)",
                    path);
    return true;
}

static bool agree(stack__job *job, const char **settled, const char *found, const char *what)
{
    if (found && *settled && strcmp(found, *settled) != 0)
        return STACK__MISUSE(job, "the executables differ in their %s: %s and %s", what, *settled,
                             found);
    if (found)
        *settled = found;
    return true;
}

static bool settle_version(stack__job *job, stack__release *release, const char *own)
{
    if (!release->version && !own)
        return STACK__MISUSE(job, "cannot tell the provider's version; give --provider-version");
    release->version = stack__version_parse(job, release->version ? release->version : own);
    if (release->version && own && strcmp(own, release->version) != 0)
        STACK__WARN(job, "the executable calls itself version %s, and is released as %s", own,
                    release->version);
    return release->version;
}

static bool identify(builder *build)
{
    stack__job *job = build->job;
    stack__release *release = build->release;
    const char *version = NULL;
    for (size_t i = 0; i < release->executables.count; i++) {
        stack__executable *executable = &build->executables[i];
        if (!inspect_operand(job, executable, release->executables.items[i]))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(build->executables[earlier].platform, executable->platform) == 0)
                return STACK__MISUSE(job,
                                     "two executables are for %s; a release is of one provider, "
                                     "with one executable for each platform",
                                     executable->platform);
        stack__executable_ask_version(job, executable);
        if (!agree(job, &release->type, executable->type, "provider type") ||
            !agree(job, &version, executable->version, "version"))
            return false;
    }
    if (!release->type)
        return STACK__MISUSE(job, "cannot tell the provider's type; name the "
                                  "executable " STACK__PROVIDER_PREFIX "TYPE");
    return settle_version(job, release, version);
}

static bool add_include(stack__job *job, stack__tree *tree, const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    const char *name = stack__path_base(stack__job_copy(job, path, length));
    if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return STACK__MISUSE(job, "cannot include \"%s\"; give a path that ends in a name", path);
    if (stack__has_prefix(name, STACK__PROVIDER_PREFIX))
        return STACK__MISUSE(job,
                             "cannot include %s: Terraform could take a file of that name for "
                             "the provider; rename it",
                             path);
    return stack__tree_add(job, tree, name, path);
}

/* The path at which to write one of the release's files. */
static const char *stage(builder *build, const char *suffix)
{
    stack__release *release = build->release;
    const char *name = stack__release_file(build->job, release->type, release->version, suffix);
    stack__strings_add(build->job, &release->files, name);
    return stack__job_path(build->job, build->staging, name);
}

static bool record_sum(builder *build, const char *path)
{
    stack__job *job = build->job;
    const char *sum = stack__sha256_file(job, path);
    if (!sum)
        return false;
    stack__buffer_string(&build->sums, stack__sum_line(job, sum, stack__path_base(path)));
    return stack__strings_add(job, &build->release->lock_hashes,
                              stack__job_format(job, "zh:%s", sum));
}

static bool write_zip(builder *build, const stack__executable *executable)
{
    stack__job *job = build->job;
    stack__release *release = build->release;
    const char *platform = executable->platform;
    const char *name =
        stack__job_format(job, STACK__PROVIDER_PREFIX "%s_v%s%s", release->type, release->version,
                          stack__has_prefix(platform, "windows_") ? ".exe" : "");
    stack__tree tree = {0};
    if (!stack__tree_add(job, &tree, name, executable->path))
        return false;
    tree.files[0].executable = true;
    for (size_t i = 0; i < release->includes.count; i++)
        if (!add_include(job, &tree, release->includes.items[i]))
            return false;

    const char *path = stage(build, stack__job_format(job, "%s.zip", platform));
    if (!stack__pack(job, path, STACK__PACK_ZIP, &tree) || !record_sum(build, path))
        return false;
    const char *hash = stack__zip_package_hash(job, path, release->type, platform);
    return hash && stack__strings_add(job, &release->lock_hashes, hash);
}

/* In the order of their platforms, so that the order of the operands does not show. */
static bool write_zips(builder *build)
{
    size_t count = build->release->executables.count;
    stack__strings platforms = {0};
    for (size_t i = 0; i < count; i++)
        if (!stack__strings_add(build->job, &platforms, build->executables[i].platform))
            return false;
    stack__strings_sort(&platforms);
    for (size_t next = 0; next < platforms.count; next++)
        for (size_t i = 0; i < count; i++)
            if (build->executables[i].platform == platforms.items[next] &&
                !write_zip(build, &build->executables[i]))
                return false;
    return true;
}

static bool write_manifest(builder *build)
{
    const char *path = stage(build, STACK__RELEASE_MANIFEST);
    stack__text manifest =
        stack__document_dump(build->job,
                             json_pack("{si,s{s[s]}}", "version", 1, "metadata",
                                       "protocol_versions", build->release->protocol),
                             0);
    return stack__file_write(build->job, path, manifest, 0666) && record_sum(build, path);
}

static bool write_sums(builder *build)
{
    stack__job *job = build->job;
    stack__release *release = build->release;
    const char *sums = stage(build, STACK__RELEASE_SUMS);
    if (!stack__file_write(job, sums, stack__job_take(job, &build->sums), 0666))
        return false;
    if (!release->signing_key)
        return true;
    stack__signer signer;
    if (!stack__gpg_sign(job, &signer, stage(build, STACK__RELEASE_SIGNATURE), sums,
                         release->signing_key, release->passphrase_file))
        return false;
    release->fingerprint = signer.fingerprint;
    return stack__file_write_string(job, stage(build, STACK__RELEASE_KEY), signer.public_key);
}

static bool deliver(const builder *build)
{
    stack__job *job = build->job;
    const stack__release *release = build->release;
    /* An earlier build's signature would not match the new sums. */
    const char *signature =
        stack__release_file(job, release->type, release->version, STACK__RELEASE_SIGNATURE);
    stack__fs_remove(stack__job_path(job, release->output, signature));
    for (size_t i = 0; i < release->files.count; i++) {
        const char *name = release->files.items[i];
        if (!stack__file_move(job, stack__job_path(job, release->output, name),
                              stack__job_path(job, build->staging, name)))
            return false;
    }
    return true;
}

bool stack__release_build(stack__job *job, stack__release *release)
{
    if (!release->protocol)
        release->protocol = "6.0";
    if (!stack__is_protocol(release->protocol))
        return STACK__MISUSE(job, "\"%s\" is not a protocol version; write 5.0 or 6.0",
                             release->protocol);
    builder build = {.job = job, .release = release};
    build.executables =
        stack__arena_array(&job->arena, release->executables.count, sizeof *build.executables);
    if (!build.executables || !identify(&build) || !stack__folder_make(job, release->output, 0777))
        return false;
    build.staging = stack__folder_make_temporary(job, release->output);
    if (!build.staging)
        return false;
    bool ok = write_zips(&build) && write_manifest(&build) && write_sums(&build) && deliver(&build);
    stack__strings_sort(&release->lock_hashes);
    stack__buffer_free(&build.sums);
    stack__dir_remove(build.staging);
    return ok;
}
