#include "stackctl/provider/install/install.h"

#include "stackctl/common/digest.h"
#include "stackctl/common/input.h"
#include "stackctl/provider/executable.h"
#include "stackctl/provider/install/cli_config.h"
#include "stackctl/provider/install/lock_file.h"
#include "stackctl/provider/install/packages.h"
#include "util/os/environment.h"
#include "util/os/platform.h"

#include <string.h>

typedef struct provider {
    executable_set executables;
    provider_address address;
    const char *version, *mirror;
    string_list platforms;
    cli_settings settings;
} provider;

typedef struct module {
    const char *lock_file;
    stack__text text;  /* Empty if there is no such file. */
    string_list hosts; /* Those under which an entry may be added. */
    package_list replaced;
} module;

static const char *declared_address(job_context *job, const provider_executable *executable)
{
    stack__text text;
    stack__json root, key = {0}, schema = {0};
    if (!executable_schema(job, &text, executable, "give its address with --address") ||
        !input_parse_object(job, &root, text, "the provider's schema"))
        return NULL;
    stack__json_next(stack__json_get(root, "provider_schemas"), &key, &schema);
    return job_decode(job, key);
}

static bool find_address(job_context *job, provider_address *address,
                         const provider_install *install, const provider_executable *executable)
{
    const char *text = install->address ? install->address : declared_address(job, executable);
    return text && provider_address_parse(job, address, text);
}

static bool describe(job_context *job, provider *built, const provider_install *install)
{
    executable_set *set = &built->executables;
    if (!executables_inspect(job, set, &install->executables))
        return false;
    if (!find_address(job, &built->address, install, executables_native(set)))
        return false;
    if (!install->version && !executables_ask_version(job, set))
        return false;
    if (stack__platform.has_drives && strchr(built->address.hosts.items[0], ':'))
        return JOB_MISUSE(job,
                          "a mirror on Windows cannot hold %s, since no folder's name may have "
                          "a colon; use --dev-overrides",
                          built->address.source);
    for (size_t i = 0; i < set->count; i++)
        if (!strings_add(job, &built->platforms, set->items[i].platform))
            return false;
    built->version = executables_version(job, set, install->version);
    return built->version;
}

static const char *address_under(job_context *job, const provider *built, const char *host)
{
    return job_format(job, "%s/%s/%s", host, built->address.owner, built->address.type);
}

/* Adds the packages in a mirror or a cache that these executables take the place of. */
static bool find_replaced(job_context *job, package_list *found, const provider *built,
                          const char *root)
{
    for (size_t i = 0; i < built->address.hosts.count; i++)
        if (!packages_find(
                job, found,
                job_path(job, root, address_under(job, built, built->address.hosts.items[i])),
                built->version, &built->platforms))
            return false;
    return true;
}

static const char *from_module(job_context *job, const char *folder, const char *path)
{
    return stack__path_is_absolute(path) ? path : job_path(job, folder, path);
}

static bool read_module(job_context *job, module *target, const provider *built, const char *folder)
{
    *target = (module){.lock_file = job_path(job, folder, LOCK_FILE), .text = {"", 0}};
    if (stack__fs_exists(target->lock_file) &&
        !input_read_bytes(job, &target->text, target->lock_file, SMALL_FILE_LIMIT))
        return false;
    /* While the entry has the hash of a cached build, `init` goes on using that build. */
    const char *data = stack__env_get("TF_DATA_DIR");
    const char *cache = job_path(job, data ? data : ".terraform", "providers");
    bool ok =
        lock_file_hosts(job, &target->hosts, target->text, target->lock_file, &built->address) &&
        find_replaced(job, &target->replaced, built, built->mirror) &&
        find_replaced(job, &target->replaced, built, from_module(job, folder, cache));
    const string_list *shared = &built->settings.caches;
    for (size_t i = 0; ok && i < shared->count; i++)
        ok = find_replaced(job, &target->replaced, built,
                           from_module(job, folder, shared->items[i]));
    return ok;
}

/* Those of the packages that these executables will make. */
static bool find_own_hashes(job_context *job, string_list *hashes, const provider *built)
{
    for (size_t i = 0; i < built->executables.count; i++) {
        const provider_executable *executable = &built->executables.items[i];
        const char *sum = digest_file(job, executable->path);
        const char *name =
            executable_file(job, built->address.type, built->version, executable->platform);
        string_list lines = {0};
        const char *hash = sum && strings_add(job, &lines, digest_sum_line(job, sum, name))
                               ? digest_package(job, &lines)
                               : NULL;
        if (!hash || !strings_add(job, hashes, hash))
            return false;
    }
    return true;
}

/* A cache has one place for each version, and every module that uses it links to that place. */
static bool check_cache(job_context *job, const provider *built, const char *cache)
{
    package_list cached = {0};
    string_list own = {0};
    if (!find_replaced(job, &cached, built, cache))
        return false;
    if (cached.hashes.count && !find_own_hashes(job, &own, built))
        return false;
    bool differs = cached.has_unreadable;
    for (size_t i = 0; i < cached.hashes.count; i++)
        differs |= !strings_has(&own, cached.hashes.items[i]);
    if (!differs)
        return true;
    return JOB_FAIL(job,
                    "nothing was installed: the plugin cache %s holds another build of %s %s. "
                    "`init` would put this one in its place, and every other module that uses "
                    "the cache would fail its checksums. To switch them all, give "
                    "--replace-cached, and --module for each. To switch only some, give "
                    "--mirror DIR, and set TF_PLUGIN_CACHE_DIR to a folder of their own, here "
                    "and for their `init`",
                    cache, built->address.source, built->version);
}

static bool check_caches(job_context *job, const provider *built, const string_list *modules)
{
    const string_list *caches = &built->settings.caches;
    for (size_t i = 0; i < caches->count; i++) {
        const char *cache = caches->items[i];
        if (stack__path_is_absolute(cache) || !modules->count) {
            if (!check_cache(job, built, cache))
                return false;
            continue;
        }
        for (size_t m = 0; m < modules->count; m++)
            if (!check_cache(job, built, job_path(job, modules->items[m], cache)))
                return false;
    }
    return true;
}

static bool save_lock_file(job_context *job, const char *name, stack__text text)
{
    stack__fs_info info;
    if (stack__fs_describe(&info, name) != 0)
        return file_write(job, name, text, 0666);
    const char *path = real_path(job, name);
    return path && file_write(job, path, text, info.mode);
}

/* Terraform refuses a build whose hash its lock file lacks, even with `init -upgrade`. */
static bool lock(job_context *job, const module *target, const provider *built)
{
    const char *name = target->lock_file, *outcome = NULL;
    stack__text text = target->text;
    for (size_t i = 0; i < built->address.hosts.count; i++) {
        const char *host = built->address.hosts.items[i],
                   *address = address_under(job, built, host);
        package_list all = {0};
        if (!packages_find(job, &all, job_path(job, built->mirror, address), built->version, NULL))
            return false;
        /* `init` records one platform by itself, and knows whether the module needs it. */
        bool several = all.platforms.count > 1;
        lock_change change = {address, built->version, all.hashes, target->replaced.hashes,
                              .may_add = several && strings_has(&target->hosts, host)};
        const char *changed = lock_file_change(job, text, name, &change);
        if (!changed)
            return false;
        if (change.dropped)
            outcome =
                job_format(job,
                           "dropped the entry in %s, whose constraints exclude %s; "
                           "run `terraform init` there%s",
                           name, built->version, several ? ", and then this command again" : "");
        else if (!outcome && strcmp(changed, text.data) != 0)
            outcome = job_format(job, "locked %s for %s in %s; run `terraform init` there",
                                 built->version, strings_join(job, &all.platforms, ", "), name);
        text = stack__text_from(changed);
    }
    if (outcome && !save_lock_file(job, name, text))
        return false;
    if (outcome)
        job_note(job, "%s", outcome);
    return true;
}

/* Sets `replaced` if another build of this version was there. */
static bool copy_to_host(job_context *job, const provider *built,
                         const provider_executable *executable, const char *host, bool *replaced)
{
    const char *type = built->address.type, *platform = executable->platform;
    const char *folder = job_path(
        job, built->mirror,
        job_format(job, "%s/%s/%s", address_under(job, built, host), built->version, platform));
    const char *path = job_path(job, folder, executable_file(job, type, built->version, platform));
    if (stack__fs_exists(path)) {
        const char *before = digest_file(job, path);
        const char *after = before ? digest_file(job, executable->path) : NULL;
        if (!after)
            return false;
        *replaced |= strcmp(before, after) != 0;
    }
    if (!folder_make(job, folder, 0777))
        return false;
    if (!file_copy(job, path, executable->path, 0777))
        return false;
    job_note(job, "installed %s", path);
    return true;
}

static bool copy_all(job_context *job, const provider *built, bool *replaced)
{
    for (size_t host = 0; host < built->address.hosts.count; host++)
        for (size_t i = 0; i < built->executables.count; i++)
            if (!copy_to_host(job, built, &built->executables.items[i],
                              built->address.hosts.items[host], replaced))
                return false;
    return true;
}

bool install_provider(job_context *job, provider_install *install)
{
    size_t count = install->modules.count;
    for (size_t i = 0; i < count; i++)
        if (!folder_exists(install->modules.items[i]))
            return JOB_MISUSE(job, "%s is not a module's folder", install->modules.items[i]);
    provider built = {0};
    cli_settings_read(job, &built.settings);
    built.mirror = install->mirror ? install->mirror : default_mirror(job, &built.settings);
    module *modules = stack__arena_array(&job->arena, count + 1, sizeof *modules);
    if (!modules || !built.mirror || !describe(job, &built, install))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!read_module(job, &modules[i], &built, install->modules.items[i]))
            return false;

    if (!install->may_replace_cached && !check_caches(job, &built, &install->modules))
        return false;

    bool replaced = false;
    if (!folder_make(job, built.mirror, 0777) || !copy_all(job, &built, &replaced))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!lock(job, &modules[i], &built))
            return false;
    if (replaced && !count)
        JOB_WARN(job,
                 "this replaced another build of %s %s, and a module that has locked that "
                 "build will refuse this one; repeat the command with --module FOLDER to "
                 "update its " LOCK_FILE,
                 built.address.source, built.version);

    const string_list *hiding = &built.settings.hiding_default;
    if (!install->mirror && !hiding->count)
        return true;
    for (size_t i = 0; !install->mirror && i < hiding->count; i++)
        JOB_WARN(job,
                 "%s has a provider_installation block, so %s is searched only if that block "
                 "names it",
                 hiding->items[i], built.mirror);
    install->cli_config_place = cli_config_names(job, &built.settings);
    const char *mirror = real_path(job, built.mirror);
    if (mirror)
        install->cli_config = cli_config_mirror(job, built.address.source, mirror);
    return mirror;
}

const char *install_dev_overrides(job_context *job, const provider_install *install)
{
    if (install->executables.count != 1) {
        job_fail(job, JOB_MISUSED, "--dev-overrides takes one executable");
        return NULL;
    }
    provider_executable executable;
    provider_address address;
    if (!executable_inspect(job, &executable, install->executables.items[0]) ||
        !find_address(job, &address, install, &executable))
        return NULL;
    if (!executable.type || strcmp(executable.type, address.type) != 0) {
        job_fail(job, JOB_FAILED,
                 "Terraform looks for a file named " PROVIDER_PREFIX "%s%s; rename %s",
                 address.type, stack__program_suffix, executable.given);
        return NULL;
    }
    const char *folder = real_path(job, parent_folder(job, executable.given));
    if (folder && strchr(folder, '$')) {
        job_fail(job, JOB_FAILED,
                 "Terraform would take the \"$\" in %s for a variable; build in a folder "
                 "without one, or leave out --dev-overrides",
                 folder);
        return NULL;
    }
    return folder ? cli_config_override(job, address.source, folder) : NULL;
}
