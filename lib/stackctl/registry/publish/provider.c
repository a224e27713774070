/* Each file is copied first and checked afterwards, so what is checked is what is published. */
#include "stackctl/common/constraints.h"
#include "stackctl/common/digest.h"
#include "stackctl/common/input.h"
#include "stackctl/common/names.h"
#include "stackctl/common/package/gpg.h"
#include "stackctl/common/package/pack.h"
#include "stackctl/common/package/release_files.h"
#include "stackctl/registry/publish/publish.h"
#include "stackctl/registry/record.h"
#include "stackctl/registry/registry.h"

#include <string.h>

#define SUMS_SUFFIX "_" STACK__RELEASE_SUMS

typedef struct publisher {
    stack__job *job;
    stack__provider_publication *publication;
    stack__provider_address address;
    const char *source; /* The release's folder. */
    const char *prefix; /* "terraform-provider-TYPE_VERSION_". */
    stack__registry registry;
    stack__record record;
    stack__strings absent; /* Platforms whose zip is listed but not there. */
} publisher;

/* The version in the name of this provider's SHA256SUMS file; NULL for any other name. */
static const char *version_in(const publisher *work, const char *name)
{
    const char *start =
        stack__job_format(work->job, STACK__PROVIDER_PREFIX "%s_", work->address.type);
    if (!stack__has_prefix(name, start) || !stack__has_suffix(name + strlen(start), SUMS_SUFFIX))
        return NULL;
    name += strlen(start);
    return stack__job_copy(work->job, name, strlen(name) - strlen(SUMS_SUFFIX));
}

static bool find_release(publisher *work)
{
    stack__job *job = work->job;
    const char *given = work->publication->release, *version = NULL;
    bool is_folder = stack__is_folder(given);
    work->source = is_folder ? given : stack__parent_folder(job, given);
    stack__strings names = {0};
    if (is_folder ? !stack__folder_list(job, &names, given)
                  : !stack__real_path(job, given) ||
                        !stack__strings_add(job, &names, stack__path_base(given)))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *found = version_in(work, names.items[i]);
        if (found && version)
            return STACK__MISUSE(job,
                                 "%s holds several releases (%s, %s); name the SHA256SUMS file of "
                                 "the one to publish",
                                 given, version, found);
        if (found)
            version = found;
    }
    if (!version)
        return STACK__FAIL(job,
                           "found no " STACK__PROVIDER_PREFIX "%s_VERSION" SUMS_SUFFIX
                           " at %s; `stackctl provider release` makes one",
                           work->address.type, given);
    work->publication->version = stack__version_parse(job, version);
    work->prefix = stack__release_file(job, work->address.type, version, "");
    if (work->publication->version && work->publication->version != version)
        return STACK__FAIL(job, "the release's file names must give the version without a \"v\"");
    return work->publication->version;
}

static const char *source_path(const publisher *work, const char *suffix)
{
    return stack__job_path(work->job, work->source,
                           stack__job_format(work->job, "%s%s", work->prefix, suffix));
}

static const char *staged_path(const publisher *work, const char *suffix)
{
    return stack__job_format(work->job, "%s/%s%s", work->registry.staging, work->prefix, suffix);
}

static bool stage(const publisher *work, const char *suffix)
{
    return stack__file_copy(work->job, staged_path(work, suffix), source_path(work, suffix), 0666);
}

static bool stage_signed_sums(publisher *work)
{
    stack__job *job = work->job;
    const char *signature = source_path(work, STACK__RELEASE_SIGNATURE);
    if (!stack__fs_exists(signature))
        return STACK__FAIL(job,
                           "%s is missing, and Terraform installs only signed releases from a "
                           "registry; make the release with --signing-key",
                           signature);
    const char *key = work->publication->public_key;
    if (!key && !stack__fs_exists(key = source_path(work, STACK__RELEASE_KEY)))
        return STACK__MISUSE(job, "the release comes without its signer's public key; give that "
                                  "with --public-key-file");
    stack__signer signer;
    if (!stage(work, STACK__RELEASE_SUMS) || !stage(work, STACK__RELEASE_SIGNATURE) ||
        !stack__gpg_verify(job, &signer, staged_path(work, STACK__RELEASE_SIGNATURE),
                           staged_path(work, STACK__RELEASE_SUMS), key))
        return false;
    work->publication->fingerprint = signer.fingerprint;
    return stack__file_write_string(job, staged_path(work, STACK__RELEASE_KEY), signer.public_key);
}

/* Leaves `latest` NULL for a provider's first version. */
static bool find_latest(stack__job *job, const char **latest, const char *folder)
{
    stack__strings names = {0};
    *latest = NULL;
    if (stack__fs_exists(folder) && !stack__folder_list(job, &names, folder))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (stack__is_version(name) && (!*latest || stack__version_is_later(name, *latest)))
            *latest = name;
    }
    return true;
}

/* Terraform trusts whichever key the registry hands out, so only the registry can see a change. */
static bool check_same_key(const publisher *work, const char *provider)
{
    stack__job *job = work->job;
    const char *folder = stack__job_format(job, "%s/" STACK__REGISTRY_PROVIDERS "/%s",
                                           work->registry.path, provider);
    const char *latest, *allowed = work->publication->new_key;
    if (!find_latest(job, &latest, folder))
        return false;
    if (!latest && !allowed)
        return true;
    const char *key = stack__gpg_primary_key(job, staged_path(work, STACK__RELEASE_KEY));
    if (!key)
        return false;
    if (allowed)
        return stack__equal_nocase(key, allowed, strlen(key) + 1) ||
               STACK__FAIL(
                   job, "the release is signed by the key %s, which --new-key does not name", key);

    const char *file = stack__release_file(job, work->address.type, latest, STACK__RELEASE_KEY);
    const char *known =
        stack__gpg_primary_key(job, stack__job_format(job, "%s/%s/%s", folder, latest, file));
    if (!known)
        return stack__job_explain(job,
                                  "cannot tell who signed %s %s, so restore its key or give "
                                  "--new-key FINGERPRINT",
                                  provider, latest);
    if (strcmp(key, known) != 0)
        return STACK__FAIL(
            job,
            "the release is signed by the key %s, but %s %s by another key, %s. If its "
            "publisher confirms the change, give --new-key %s",
            key, provider, latest, known, key);
    return true;
}

static bool stage_checked(const publisher *work, const char *suffix, const char *expected)
{
    const char *actual =
        stage(work, suffix) ? stack__sha256_file(work->job, staged_path(work, suffix)) : NULL;
    return actual && (strcmp(actual, expected) == 0 ||
                      STACK__FAIL(work->job,
                                  "%s does not match its signed checksum: it is damaged or has "
                                  "been altered; fetch or build the release again",
                                  source_path(work, suffix)));
}

static bool add_manifest(publisher *work, const char *sha256)
{
    stack__job *job = work->job;
    const char *origin = source_path(work, STACK__RELEASE_MANIFEST);
    if (!stack__fs_exists(origin))
        return STACK__FAIL(job, "%s is missing; it tells which protocol the provider speaks",
                           origin);
    stack__text text;
    if (!stage_checked(work, STACK__RELEASE_MANIFEST, sha256) ||
        !stack__text_read(job, &text, staged_path(work, STACK__RELEASE_MANIFEST),
                          STACK__SMALL_FILE_LIMIT))
        return false;
    json_t *manifest = stack__document_parse(job, text, origin);
    const json_t *versions =
        json_object_get(json_object_get(manifest, "metadata"), "protocol_versions");
    bool ok = json_is_object(manifest) &&
              (!versions || json_is_null(versions) ||
               stack__document_strings(job, &work->record.protocols, versions, stack__is_protocol));
    json_decref(manifest);
    if (!ok)
        return STACK__FAIL(job, "%s: protocol_versions must hold strings such as \"6.0\"", origin);
    return true;
}

static bool add_zip(publisher *work, const char *suffix, const char *sha256)
{
    stack__job *job = work->job;
    const char *platform = stack__job_copy(job, suffix, strlen(suffix) - strlen(".zip"));
    stack__strings parts;
    const stack__strings *only = &work->publication->only;
    if (!stack__is_platform(platform) || (only->count && !stack__strings_has(only, platform)))
        return true;
    if (!stack__fs_exists(source_path(work, suffix)))
        return stack__strings_add(job, &work->absent, platform);
    const char *path = staged_path(work, suffix);
    if (stack__fs_exists(path))
        return STACK__FAIL(job, "the SHA256SUMS file lists %s twice", stack__path_base(path));
    if (!stage_checked(work, suffix, sha256) || !stack__strings_split(job, &parts, platform, '_'))
        return false;
    const stack__record_package package = {
        parts.items[0], parts.items[1], stack__path_base(path), sha256,
        stack__zip_package_hash(job, path, work->address.type, platform)};
    if (!package.h1)
        return false;
    if (!stack__record_add_package(job, &work->record, &package))
        return false;
    return stack__strings_add(job, &work->publication->platforms, platform);
}

static bool add_listed_file(publisher *work, const char *line, size_t number)
{
    stack__job *job = work->job;
    size_t digits = strspn(line, "0123456789abcdef"), spaces = strspn(line + digits, " \t");
    const char *name = line + digits + spaces;
    if (digits != STACK__SHA256_HEX_LENGTH || !spaces || *name == '*')
        return STACK__FAIL(job, "line %zu of %s is not a SHA-256 sum, two spaces and a file name",
                           number, source_path(work, STACK__RELEASE_SUMS));
    if (!stack__has_prefix(name, work->prefix))
        return true;
    const char *suffix = name + strlen(work->prefix), *sha256 = stack__job_copy(job, line, digits);
    if (strcmp(suffix, STACK__RELEASE_MANIFEST) == 0)
        return add_manifest(work, sha256);
    return !stack__has_suffix(suffix, ".zip") || add_zip(work, suffix, sha256);
}

/* `provider release` leaves such a zip behind when it is run once for each platform. */
static bool check_no_zip_is_unlisted(const publisher *work)
{
    stack__job *job = work->job;
    stack__strings names;
    if (!stack__folder_list(job, &names, work->source))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!stack__has_prefix(name, work->prefix) || !stack__has_suffix(name, ".zip"))
            continue;
        const char *rest = name + strlen(work->prefix);
        const char *platform = stack__job_copy(job, rest, strlen(rest) - strlen(".zip"));
        if (stack__is_platform(platform) &&
            !stack__strings_has(&work->publication->platforms, platform))
            return STACK__FAIL(
                job,
                "the SHA256SUMS file does not list %s, and a published version "
                "gains no platform; release all platforms in one command, or "
                "publish without it by giving --platform %s",
                name, stack__strings_join(job, &work->publication->platforms, " --platform "));
    }
    return true;
}

static bool check_complete(const publisher *work)
{
    stack__job *job = work->job;
    const stack__strings *found = &work->publication->platforms, *only = &work->publication->only;
    for (size_t i = 0; i < only->count; i++)
        if (!stack__strings_has(found, only->items[i]))
            return STACK__FAIL(job, "%s holds no zip for \"%s\" that the SHA256SUMS file lists",
                               work->source, only->items[i]);
    if (!found->count)
        return STACK__FAIL(job, "%s holds none of the zips that the SHA256SUMS file lists",
                           work->source);
    if (work->absent.count)
        return STACK__FAIL(job,
                           "%s lacks the release's zip for %s, and a published version gains no "
                           "platform; copy the whole release, or publish only what is there by "
                           "giving --platform %s",
                           work->source, stack__strings_join(job, &work->absent, ", "),
                           stack__strings_join(job, found, " --platform "));
    return only->count || check_no_zip_is_unlisted(work);
}

static bool stage_listed_files(publisher *work)
{
    stack__job *job = work->job;
    const char *sums = stack__lines_read(job, staged_path(work, STACK__RELEASE_SUMS));
    stack__strings lines;
    if (!sums || !stack__strings_split(job, &lines, sums, '\n'))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = stack__job_trim(job, lines.items[i]);
        if (*line && !add_listed_file(work, line, i + 1))
            return false;
    }
    if (!check_complete(work))
        return false;
    /* Releases from before manifests all speak protocol 5. */
    return work->record.protocols.count || stack__strings_add(job, &work->record.protocols, "5.0");
}

/* The mirror has one listing for a version, whichever way it came. */
static bool check_not_imported(const publisher *work, const char *provider)
{
    stack__job *job = work->job;
    const char *version = work->publication->version;
    for (size_t i = 0; i < work->record.mirror_hosts.count; i++) {
        const char *host = work->record.mirror_hosts.items[i];
        if (!stack__registry_check_free(
                job, &work->registry,
                stack__job_path(job, stack__registry_imported(job, host, provider, version),
                                STACK__REGISTRY_RECORD),
                stack__job_format(job, "%s/%s %s, from a mirror,", host, provider, version)))
            return false;
    }
    return true;
}

static bool publish(publisher *work)
{
    stack__job *job = work->job;
    const stack__registry *registry = &work->registry;
    const char *version = work->publication->version;
    const char *provider = stack__job_path(job, work->address.owner, work->address.type);
    const char *entry =
        stack__job_format(job, STACK__REGISTRY_PROVIDERS "/%s/%s", provider, version);

    /* Terraform cannot ask a mirror for a provider whose host has a port. */
    if (!strchr(work->address.hosts.items[0], ':'))
        work->record.mirror_hosts = work->address.hosts;

    /* The first update finishes the work of a publisher that was killed after its commit. */
    if (!stack__registry_update_mirror(job, registry, provider))
        return false;
    if (!stack__registry_check_free(job, registry, entry,
                                    stack__job_format(job, "%s %s", provider, version)) ||
        !check_not_imported(work, provider))
        return false;
    if (!stage_signed_sums(work) || !check_same_key(work, provider) || !stage_listed_files(work))
        return false;
    if (!stack__record_save(job, stack__job_path(job, registry->staging, STACK__REGISTRY_RECORD),
                            &work->record))
        return false;
    if (!stack__registry_commit(job, registry, entry))
        return false;
    return stack__registry_update_mirror(job, registry, provider);
}

bool stack__publish_provider(stack__job *job, stack__provider_publication *publication)
{
    publisher work = {.job = job, .publication = publication};
    if (!stack__provider_address_parse(job, &work.address, publication->address))
        return false;
    if (!find_release(&work))
        return false;
    if (!stack__registry_open(job, &work.registry, publication->registry))
        return false;
    bool ok = publish(&work);
    stack__registry_close(&work.registry);
    return ok;
}
