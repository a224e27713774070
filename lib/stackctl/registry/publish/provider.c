/* Each file is copied first and checked afterwards, so what is checked is what is published. */
#include "stackctl/common/constraints.h"
#include "stackctl/common/digest.h"
#include "stackctl/common/input.h"
#include "stackctl/common/names.h"
#include "stackctl/common/package/gpg.h"
#include "stackctl/common/package/release_files.h"
#include "stackctl/common/package/zip_hash.h"
#include "stackctl/registry/publish/publish.h"
#include "stackctl/registry/record.h"
#include "stackctl/registry/registry.h"

#include <string.h>

#define SUMS_SUFFIX "_" RELEASE_SUMS

typedef struct publisher {
    job_context *job;
    provider_publication *publication;
    provider_address address;
    const char *source; /* The release's folder. */
    const char *prefix; /* "terraform-provider-TYPE_VERSION_". */
    registry_folder registry;
    version_record record;
    string_list absent; /* Platforms whose zip is listed but not there. */
} publisher;

/* The version in the name of this provider's SHA256SUMS file; NULL for any other name. */
static const char *version_in(const publisher *work, const char *name)
{
    const char *start = job_format(work->job, PROVIDER_PREFIX "%s_", work->address.type);
    if (!stack__text_has_prefix(name, start) ||
        !stack__text_has_suffix(name + strlen(start), SUMS_SUFFIX))
        return NULL;
    name += strlen(start);
    return job_copy(work->job, name, strlen(name) - strlen(SUMS_SUFFIX));
}

static bool find_release(publisher *work)
{
    job_context *job = work->job;
    const char *given = work->publication->release, *version = NULL;
    bool is_folder = folder_exists(given);
    work->source = is_folder ? given : parent_folder(job, given);
    string_list names = {0};
    if (is_folder ? !folder_list(job, &names, given)
                  : !real_path(job, given) || !strings_add(job, &names, stack__path_base(given)))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *found = version_in(work, names.items[i]);
        if (found && version)
            return JOB_MISUSE(job,
                              "%s holds several releases (%s, %s); name the SHA256SUMS file of "
                              "the one to publish",
                              given, version, found);
        if (found)
            version = found;
    }
    if (!version)
        return JOB_FAIL(job,
                        "found no " PROVIDER_PREFIX "%s_VERSION" SUMS_SUFFIX
                        " at %s; `stackctl provider release` makes one",
                        work->address.type, given);
    work->publication->version = version_parse(job, version);
    work->prefix = release_file(job, work->address.type, version, "");
    if (work->publication->version && work->publication->version != version)
        return JOB_FAIL(job, "the release's file names must give the version without a \"v\"");
    return work->publication->version;
}

static const char *source_path(const publisher *work, const char *suffix)
{
    return job_path(work->job, work->source, job_format(work->job, "%s%s", work->prefix, suffix));
}

static const char *staged_path(const publisher *work, const char *suffix)
{
    return job_format(work->job, "%s/%s%s", work->registry.staging, work->prefix, suffix);
}

static bool stage(const publisher *work, const char *suffix)
{
    return file_copy(work->job, staged_path(work, suffix), source_path(work, suffix), 0666);
}

static bool stage_signed_sums(publisher *work)
{
    job_context *job = work->job;
    const char *signature = source_path(work, RELEASE_SIGNATURE);
    if (!stack__fs_exists(signature))
        return JOB_FAIL(job,
                        "%s is missing, and Terraform installs only signed releases from a "
                        "registry; make the release with --signing-key",
                        signature);
    const char *key = work->publication->public_key;
    if (!key && !stack__fs_exists(key = source_path(work, RELEASE_KEY)))
        return JOB_MISUSE(job, "the release comes without its signer's public key; give that "
                               "with --public-key-file");
    gpg_signer signer;
    if (!stage(work, RELEASE_SUMS) || !stage(work, RELEASE_SIGNATURE) ||
        !gpg_verify(job, &signer, staged_path(work, RELEASE_SIGNATURE),
                    staged_path(work, RELEASE_SUMS), key))
        return false;
    work->publication->fingerprint = signer.fingerprint;
    return file_write_string(job, staged_path(work, RELEASE_KEY), signer.public_key);
}

/* Leaves `latest` NULL for a provider's first version. */
static bool find_latest(job_context *job, const char **latest, const char *folder)
{
    string_list names = {0};
    *latest = NULL;
    if (stack__fs_exists(folder) && !folder_list(job, &names, folder))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (is_semantic_version(name) && (!*latest || version_is_later(name, *latest)))
            *latest = name;
    }
    return true;
}

/* Terraform trusts whichever key the registry hands out, so only the registry can see a change. */
static bool check_same_key(const publisher *work, const char *provider)
{
    job_context *job = work->job;
    const char *folder =
        job_format(job, "%s/" REGISTRY_PROVIDERS "/%s", work->registry.path, provider);
    const char *latest, *allowed = work->publication->new_key;
    if (!find_latest(job, &latest, folder))
        return false;
    if (!latest && !allowed)
        return true;
    const char *key = gpg_primary_key(job, staged_path(work, RELEASE_KEY));
    if (!key)
        return false;
    if (allowed)
        return stack__text_equal_nocase(key, allowed, strlen(key) + 1) ||
               JOB_FAIL(job, "the release is signed by the key %s, which --new-key does not name",
                        key);

    const char *file = release_file(job, work->address.type, latest, RELEASE_KEY);
    const char *known = gpg_primary_key(job, job_format(job, "%s/%s/%s", folder, latest, file));
    if (!known)
        return job_explain(job,
                           "cannot tell who signed %s %s, so restore its key or give "
                           "--new-key FINGERPRINT",
                           provider, latest);
    if (strcmp(key, known) != 0)
        return JOB_FAIL(job,
                        "the release is signed by the key %s, but %s %s by another key, %s. If its "
                        "publisher confirms the change, give --new-key %s",
                        key, provider, latest, known, key);
    return true;
}

static bool stage_checked(const publisher *work, const char *suffix, const char *expected)
{
    const char *actual =
        stage(work, suffix) ? digest_file(work->job, staged_path(work, suffix)) : NULL;
    return actual && (strcmp(actual, expected) == 0 ||
                      JOB_FAIL(work->job,
                               "%s does not match its signed checksum: it is damaged or has "
                               "been altered; fetch or build the release again",
                               source_path(work, suffix)));
}

static bool add_manifest(publisher *work, const char *sha256)
{
    job_context *job = work->job;
    const char *origin = source_path(work, RELEASE_MANIFEST);
    if (!stack__fs_exists(origin))
        return JOB_FAIL(job, "%s is missing; it tells which protocol the provider speaks", origin);
    stack__text text;
    if (!stage_checked(work, RELEASE_MANIFEST, sha256) ||
        !input_read_text(job, &text, staged_path(work, RELEASE_MANIFEST), SMALL_FILE_LIMIT))
        return false;
    json_t *manifest = document_parse(job, text, origin);
    const json_t *versions =
        json_object_get(json_object_get(manifest, "metadata"), "protocol_versions");
    bool ok = json_is_object(manifest) &&
              (!versions || json_is_null(versions) ||
               document_strings(job, &work->record.protocols, versions, is_protocol));
    json_decref(manifest);
    if (!ok)
        return JOB_FAIL(job, "%s: protocol_versions must hold strings such as \"6.0\"", origin);
    return true;
}

static bool add_zip(publisher *work, const char *suffix, const char *sha256)
{
    job_context *job = work->job;
    const char *platform = job_copy(job, suffix, strlen(suffix) - strlen(".zip"));
    string_list parts;
    const string_list *only = &work->publication->only;
    if (!is_platform(platform) || (only->count && !strings_has(only, platform)))
        return true;
    if (!stack__fs_exists(source_path(work, suffix)))
        return strings_add(job, &work->absent, platform);
    const char *path = staged_path(work, suffix);
    if (stack__fs_exists(path))
        return JOB_FAIL(job, "the SHA256SUMS file lists %s twice", stack__path_base(path));
    if (!stage_checked(work, suffix, sha256) || !strings_split(job, &parts, platform, '_'))
        return false;
    const record_package package = {parts.items[0], parts.items[1], stack__path_base(path), sha256,
                                    zip_package_hash(job, path, work->address.type, platform)};
    if (!package.h1)
        return false;
    if (!record_add_package(job, &work->record, &package))
        return false;
    return strings_add(job, &work->publication->platforms, platform);
}

static bool add_listed_file(publisher *work, const char *line, size_t number)
{
    job_context *job = work->job;
    size_t digits = strspn(line, "0123456789abcdef"), spaces = strspn(line + digits, " \t");
    const char *name = line + digits + spaces;
    if (digits != SHA256_HEX_LENGTH || !spaces || *name == '*')
        return JOB_FAIL(job, "line %zu of %s is not a SHA-256 sum, two spaces and a file name",
                        number, source_path(work, RELEASE_SUMS));
    if (!stack__text_has_prefix(name, work->prefix))
        return true;
    const char *suffix = name + strlen(work->prefix), *sha256 = job_copy(job, line, digits);
    if (strcmp(suffix, RELEASE_MANIFEST) == 0)
        return add_manifest(work, sha256);
    return !stack__text_has_suffix(suffix, ".zip") || add_zip(work, suffix, sha256);
}

/* `provider release` leaves such a zip behind when it is run once for each platform. */
static bool check_no_zip_is_unlisted(const publisher *work)
{
    job_context *job = work->job;
    string_list names;
    if (!folder_list(job, &names, work->source))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!stack__text_has_prefix(name, work->prefix) || !stack__text_has_suffix(name, ".zip"))
            continue;
        const char *rest = name + strlen(work->prefix);
        const char *platform = job_copy(job, rest, strlen(rest) - strlen(".zip"));
        if (is_platform(platform) && !strings_has(&work->publication->platforms, platform))
            return JOB_FAIL(job,
                            "the SHA256SUMS file does not list %s, and a published version "
                            "gains no platform; release all platforms in one command, or "
                            "publish without it by giving --platform %s",
                            name, strings_join(job, &work->publication->platforms, " --platform "));
    }
    return true;
}

static bool check_complete(const publisher *work)
{
    job_context *job = work->job;
    const string_list *found = &work->publication->platforms, *only = &work->publication->only;
    for (size_t i = 0; i < only->count; i++)
        if (!strings_has(found, only->items[i]))
            return JOB_FAIL(job, "%s holds no zip for \"%s\" that the SHA256SUMS file lists",
                            work->source, only->items[i]);
    if (!found->count)
        return JOB_FAIL(job, "%s holds none of the zips that the SHA256SUMS file lists",
                        work->source);
    if (work->absent.count)
        return JOB_FAIL(job,
                        "%s lacks the release's zip for %s, and a published version gains no "
                        "platform; copy the whole release, or publish only what is there by "
                        "giving --platform %s",
                        work->source, strings_join(job, &work->absent, ", "),
                        strings_join(job, found, " --platform "));
    return only->count || check_no_zip_is_unlisted(work);
}

static bool stage_listed_files(publisher *work)
{
    job_context *job = work->job;
    const char *sums = input_read_lines(job, staged_path(work, RELEASE_SUMS));
    string_list lines;
    if (!sums || !strings_split(job, &lines, sums, '\n'))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = job_trim(job, lines.items[i]);
        if (*line && !add_listed_file(work, line, i + 1))
            return false;
    }
    if (!check_complete(work))
        return false;
    /* Releases from before manifests all speak protocol 5. */
    return work->record.protocols.count || strings_add(job, &work->record.protocols, "5.0");
}

/* The mirror has one listing for a version, whichever way it came. */
static bool check_not_imported(const publisher *work, const char *provider)
{
    job_context *job = work->job;
    const char *version = work->publication->version;
    for (size_t i = 0; i < work->record.mirror_hosts.count; i++) {
        const char *host = work->record.mirror_hosts.items[i];
        if (!registry_check_free(
                job, &work->registry,
                job_path(job, registry_imported(job, host, provider, version), REGISTRY_RECORD),
                job_format(job, "%s/%s %s, from a mirror,", host, provider, version)))
            return false;
    }
    return true;
}

static bool publish(publisher *work)
{
    job_context *job = work->job;
    const registry_folder *registry = &work->registry;
    const char *version = work->publication->version;
    const char *provider = job_path(job, work->address.owner, work->address.type);
    const char *entry = job_format(job, REGISTRY_PROVIDERS "/%s/%s", provider, version);

    /* Terraform cannot ask a mirror for a provider whose host has a port. */
    if (!strchr(work->address.hosts.items[0], ':'))
        work->record.mirror_hosts = work->address.hosts;

    /* The first update finishes the work of a publisher that was killed after its commit. */
    if (!registry_update_mirror(job, registry, provider))
        return false;
    if (!registry_check_free(job, registry, entry, job_format(job, "%s %s", provider, version)) ||
        !check_not_imported(work, provider))
        return false;
    if (!stage_signed_sums(work) || !check_same_key(work, provider) || !stage_listed_files(work))
        return false;
    if (!record_save(job, job_path(job, registry->staging, REGISTRY_RECORD), &work->record))
        return false;
    if (!registry_commit(job, registry, entry))
        return false;
    return registry_update_mirror(job, registry, provider);
}

bool publish_provider(job_context *job, provider_publication *publication)
{
    publisher work = {.job = job, .publication = publication};
    if (!provider_address_parse(job, &work.address, publication->address))
        return false;
    if (!find_release(&work))
        return false;
    if (!registry_open(job, &work.registry, publication->registry))
        return false;
    bool ok = publish(&work);
    registry_close(&work.registry);
    return ok;
}
