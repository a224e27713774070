#include "tool/release/install.h"

#include "os/environment.h"
#include "tool/common/digest.h"
#include "tool/common/hcl.h"
#include "tool/common/input.h"
#include "tool/release/executable.h"
#include "tool/release/lock_file.h"

#include <string.h>

#define DEFAULT_MIRROR ".terraform.d/plugins"

typedef struct provider {
    stack__executables executables;
    stack__provider_address address;
    const char *version;
} provider;

static const char *declared_address(stack__job *job, const stack__executable *executable)
{
    stack__text text;
    stack__json root, key = {0}, schema = {0};
    if (!stack__executable_schema(job, &text, executable, "give its address with --address") ||
        !stack__parse_json_object(job, &root, text, "the provider's schema"))
        return NULL;
    stack__json_next(stack__json_get(root, "provider_schemas"), &key, &schema);
    return stack__job_decode(job, key);
}

static bool find_address(stack__job *job, stack__provider_address *address,
                         const stack__install *install, const stack__executable *executable)
{
    const char *text = install->address ? install->address : declared_address(job, executable);
    return text && stack__provider_address_parse(job, address, text);
}

static bool describe(stack__job *job, provider *built, const stack__install *install)
{
    stack__executables *set = &built->executables;
    if (!stack__executables_inspect(job, set, &install->executables) ||
        !find_address(job, &built->address, install, stack__executables_native(set)) ||
        (!install->version && !stack__executables_ask_version(job, set)))
        return false;
    built->version = stack__executables_version(job, set, install->version);
    return built->version;
}

static const char *lock_file_of(stack__job *job, const char *module)
{
    return stack__job_path(job, module, STACK__LOCK_FILE);
}

/* Terraform refuses a build whose hash its lock file lacks, even with `init -upgrade`. */
static bool unlock(stack__job *job, stack__install *install, const provider *built,
                   const char *module)
{
    const char *name = lock_file_of(job, module);
    stack__fs_info info;
    if (stack__fs_describe(&info, name) != 0)
        return true;
    stack__strings lines = {0};
    stack__text text;
    const stack__executable *native = stack__executables_native(&built->executables);
    const char *sum = stack__sha256_file(job, native->path);
    const char *file =
        stack__executable_file(job, built->address.type, built->version, native->platform);
    if (!sum || !stack__strings_add(job, &lines, stack__sum_line(job, sum, file)) ||
        !stack__bytes_read(job, &text, name, STACK__SMALL_FILE_LIMIT))
        return false;
    if (strlen(text.data) != text.length)
        return STACK__FAIL(job, "%s is not UTF-8 text; delete it and run `terraform init`", name);
    const char *hash = stack__package_hash(job, &lines), *path = stack__real_path(job, name);
    const char *kept =
        hash && path ? stack__lock_file_without_stale(job, text.data, &built->address, hash) : NULL;
    if (!kept)
        return false;
    if (strlen(kept) == text.length)
        return true;
    return stack__file_write(job, path, (stack__text){kept, strlen(kept)}, info.mode) &&
           stack__strings_add(job, &install->unlocked, name);
}

/* Sets `replaced` if another build of this version was there. */
static bool copy_to_host(stack__job *job, stack__install *install, const provider *built,
                         const stack__executable *executable, const char *host_folder,
                         bool *replaced)
{
    const char *type = built->address.type, *platform = executable->platform;
    const char *folder = stack__job_format(job, "%s/%s/%s/%s/%s", host_folder, built->address.owner,
                                           type, built->version, platform);
    const char *path =
        stack__job_path(job, folder, stack__executable_file(job, type, built->version, platform));
    if (stack__fs_exists(path)) {
        const char *before = stack__sha256_file(job, path);
        const char *after = before ? stack__sha256_file(job, executable->path) : NULL;
        if (!after)
            return false;
        *replaced |= strcmp(before, after) != 0;
    }
    return stack__folder_make(job, folder, 0777) &&
           stack__file_copy(job, path, executable->path, 0777) &&
           stack__strings_add(job, &install->installed, path);
}

static const char *quote(stack__job *job, const char *text)
{
    stack__buffer out = {0};
    stack__hcl_quote(&out, text, strlen(text), STACK__HCL_CLI_CONFIG);
    return stack__job_take(job, &out).data;
}

static const char *quote_path(stack__job *job, const char *path)
{
    if (strchr(path, '$'))
        STACK__WARN(job,
                    "Terraform may take the \"$\" in %s for a variable; use a folder without one",
                    path);
    return quote(job, path);
}

static const char *mirror_config(stack__job *job, const provider *built, const char *mirror)
{
    const char *source = quote(job, built->address.source);
    return stack__job_format(job,
                             "provider_installation {\n"
                             "  filesystem_mirror {\n    path    = %s\n    include = [%s]\n  }\n"
                             "  direct {\n    exclude = [%s]\n  }\n"
                             "}\n",
                             quote_path(job, mirror), source, source);
}

/* A provider_installation block turns the search of the default folder off. */
static bool hides_default_mirror(stack__job *job, const char *cli_config)
{
    stack__job reading = {0};
    const char *text = cli_config ? stack__lines_read(&reading, cli_config) : NULL;
    bool hides = text && strstr(text, "provider_installation") && !strstr(text, DEFAULT_MIRROR);
    stack__job_free(&reading);
    if (hides)
        STACK__WARN(job,
                    "%s has a provider_installation block, so ~/" DEFAULT_MIRROR
                    " is searched only if that block names it",
                    cli_config);
    return hides;
}

static bool default_mirror_is_hidden(stack__job *job)
{
    const char *chosen = stack__env("TF_CLI_CONFIG_FILE");
    if (chosen)
        return hides_default_mirror(job, chosen);
    return hides_default_mirror(job, stack__home_path(job, ".terraformrc")) ||
           hides_default_mirror(job, stack__home_path(job, ".tofurc"));
}

bool stack__install_provider(stack__job *job, stack__install *install)
{
    for (size_t i = 0; i < install->modules.count; i++)
        if (!stack__is_folder(install->modules.items[i]))
            return STACK__MISUSE(job, "%s is not a module's folder", install->modules.items[i]);
    provider built;
    const char *mirror = install->mirror ? install->mirror : stack__home_path(job, DEFAULT_MIRROR);
    if (!mirror || !describe(job, &built, install) || !stack__folder_make(job, mirror, 0777))
        return false;

    bool replaced = false;
    for (size_t i = 0; i < built.address.hosts.count; i++)
        for (size_t j = 0; j < built.executables.count; j++)
            if (!copy_to_host(job, install, &built, &built.executables.items[j],
                              stack__job_path(job, mirror, built.address.hosts.items[i]),
                              &replaced))
                return false;
    for (size_t i = 0; i < install->modules.count; i++)
        if (!unlock(job, install, &built, install->modules.items[i]))
            return false;
    if (replaced && !install->modules.count)
        STACK__WARN(job,
                    "this replaced another build of %s %s, and a module that has locked that "
                    "build will refuse this one; repeat the command with --module FOLDER to "
                    "drop the entry from its " STACK__LOCK_FILE,
                    built.address.source, built.version);

    if (!install->mirror && !default_mirror_is_hidden(job))
        return true;
    mirror = stack__real_path(job, mirror);
    if (mirror)
        install->cli_config = mirror_config(job, &built, mirror);
    return mirror;
}

const char *stack__install_dev_overrides(stack__job *job, const stack__install *install)
{
    if (install->executables.count != 1) {
        stack__job_fail(job, STACK__MISUSED, "--dev-overrides takes one executable");
        return NULL;
    }
    stack__executable executable;
    stack__provider_address address;
    if (!stack__executable_inspect(job, &executable, install->executables.items[0]) ||
        !find_address(job, &address, install, &executable))
        return NULL;
    if (!executable.type || strcmp(executable.type, address.type) != 0) {
        stack__job_fail(job, STACK__FAILED,
                        "Terraform looks for a file named " STACK__PROVIDER_PREFIX
                        "%s%s; rename %s",
                        address.type, stack__program_suffix, executable.given);
        return NULL;
    }
    const char *folder = stack__real_path(job, stack__parent_folder(job, executable.given));
    if (!folder)
        return NULL;
    return stack__job_format(job,
                             "provider_installation {\n"
                             "  dev_overrides {\n    %s = %s\n  }\n"
                             "  direct {}\n"
                             "}\n",
                             quote(job, address.source), quote_path(job, folder));
}
