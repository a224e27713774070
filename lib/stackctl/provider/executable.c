#include "stackctl/provider/executable.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"
#include "stackctl/common/names.h"
#include "stackctl/common/process.h"
#include "util/os/platform.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    ANSWER_SECONDS = 60,
    VERSION_LIMIT = 64 * 1024
};

/* Reads "terraform-provider-TYPE", then `separator` and a version. */
static void read_identity(job_context *job, provider_executable *executable, const char *text,
                          char separator)
{
    string_list parts;
    if (!stack__text_has_prefix(text, PROVIDER_PREFIX) ||
        !strings_split(job, &parts, text + strlen(PROVIDER_PREFIX), separator))
        return;
    if (!executable->type && is_provider_name(parts.items[0]))
        executable->type = parts.items[0];
    const char *version = parts.count > 1 ? parts.items[1] + (parts.items[1][0] == 'v') : "";
    if (!executable->version && is_semantic_version(version))
        executable->version = version;
}

static bool read_header(job_context *job, provider_executable *executable)
{
    const char *path = executable->given;
    int fd, problem = stack__fs_open(&fd, executable->path);
    if (problem != EINVAL && !job_check(job, problem, "cannot read %s", path))
        return false;
    stack__fs_info info;
    bool usable = !problem && stack__fs_describe_fd(&info, fd) == 0 && info.size > 0 &&
                  program_header_read(job, &executable->header, fd, info.size);
    stack__fs_close(fd);
    if (!usable)
        return JOB_FAIL(job, "%s is not a provider's executable; name the built file", path);
    if (executable->header.kind == PROGRAM_LIBRARY)
        return JOB_FAIL(job, "%s is a library or an object file; name the executable", path);
    if (executable->header.kind == PROGRAM_DAMAGED)
        return JOB_FAIL(job, "%s is cut off or damaged; build or copy it again", path);
    return true;
}

bool executable_inspect(job_context *job, provider_executable *executable, const char *path)
{
    *executable = (provider_executable){.given = path, .path = real_path(job, path)};
    if (!executable->path || !read_header(job, executable))
        return false;
    const char *name = stack__path_base(path), *lower = job_lowercase(job, name);
    if (stack__text_has_suffix(lower, ".zip"))
        return JOB_FAIL(job, "%s is an archive; name the executable inside it", path);
    if (stack__text_has_suffix(lower, ".exe"))
        name = job_copy(job, name, strlen(name) - strlen(".exe"));
    read_identity(job, executable, name, '_');
    return true;
}

static bool is_for(const char *platform, const char *system)
{
    return stack__text_has_prefix(platform, system) && platform[strlen(system)] == '_';
}

static const char *processor_of(const char *platform)
{
    return strchr(platform, '_') + 1;
}

static bool platform_runs_here(const char *platform)
{
    if (!is_for(platform, stack__platform.os))
        return false;
    const char *processor = processor_of(platform);
    return strcmp(processor, stack__platform.cpu) == 0 ||
           stack__words_have(stack__platform.other_cpus, processor, strlen(processor));
}

static bool runs_here(const provider_executable *executable)
{
    if (executable->platform)
        return platform_runs_here(executable->platform);
    const program_header *header = &executable->header;
    for (size_t i = 0; i < header->platforms.count; i++)
        if (platform_runs_here(header->platforms.items[i]))
            return true;
    /* A script, say, which only running it can judge. */
    return !header->platforms.count &&
           (!header->system || strcmp(header->system, stack__platform.os) == 0);
}

/* For messages, about a file whose header says something. */
static const char *built_for(job_context *job, const program_header *header)
{
    if (!header->platforms.count)
        return header->system ? header->system : "a system that uses ELF";
    return strings_join(job, &header->platforms, " and ");
}

bool executable_schema(job_context *job, stack__text *schema, const provider_executable *executable,
                       const char *advice)
{
    const char *path = executable->path;
    if (!runs_here(executable))
        return JOB_FAIL(job, "%s is for %s, so it cannot be asked for its schema on %s_%s; %s",
                        executable->given,
                        executable->platform ? executable->platform
                                             : built_for(job, &executable->header),
                        stack__platform.os, stack__platform.cpu, advice);
    if (stack__fs_check_access(path, STACK__FS_TO_RUN) != 0)
        return JOB_FAIL(job, "%s is not executable; %s", executable->given,
                        stack__platform.has_execute_bit ? "run chmod +x on it"
                                                        : "end its name in .exe");
    process_call process = {.arguments = (const char *[]){path, "-schema", NULL},
                            .input = "",
                            .seconds = ANSWER_SECONDS,
                            .output_limit = LARGE_FILE_LIMIT};
    if (!process_run(job, &process))
        return false;
    if (!process.succeeded || process.output.data[0] != '{')
        return JOB_FAIL(job, "%s does not answer -schema; %s%s%.2000s", path, advice,
                        *process.errors ? "\nIt said: " : "", process.errors);
    *schema = process.output;
    return true;
}

static bool header_allows(const program_header *header, const char *platform)
{
    if (header->kind == PROGRAM_UNKNOWN)
        return true;
    /* Several systems leave their name out of an ELF header. */
    if (header->system ? !is_for(platform, header->system)
                       : is_for(platform, "windows") || is_for(platform, "darwin"))
        return false;
    for (size_t i = 0; i < header->platforms.count; i++)
        if (strcmp(processor_of(platform), processor_of(header->platforms.items[i])) == 0)
            return true;
    return !header->platforms.count;
}

static bool add_platform(job_context *job, executable_set *set,
                         const provider_executable *executable, const char *platform)
{
    for (size_t i = 0; i < set->count; i++)
        if (strcmp(set->items[i].platform, platform) == 0)
            return JOB_MISUSE(job,
                              "two executables are for %s, %s and %s; name one provider, with "
                              "one executable for each platform",
                              platform, set->items[i].given, executable->given);
    provider_executable *items = job_grow(job, set->items, set->count, sizeof *items);
    if (!items)
        return false;
    items[set->count] = *executable;
    items[set->count++].platform = platform;
    set->items = items;
    return true;
}

static bool add_operand(job_context *job, executable_set *set, const char *operand)
{
    const char *equals = strchr(operand, '=');
    const char *platform = equals ? job_copy(job, operand, (size_t)(equals - operand)) : "";
    bool named = equals && is_platform(platform) && !stack__fs_exists(operand);
    const char *path = named ? equals + 1 : operand;
    provider_executable executable;
    if (!executable_inspect(job, &executable, path))
        return false;
    const program_header *header = &executable.header;
    if (named && !header_allows(header, platform))
        return JOB_MISUSE(job, "%s is built for %s, not for %s", path, built_for(job, header),
                          platform);
    if (named)
        return add_platform(job, set, &executable, platform);
    if (!header->platforms.count)
        return JOB_MISUSE(job,
                          "cannot tell which platform %s is for: %s. If it is the provider, "
                          "name the platform, as in solaris_amd64=%s",
                          path,
                          header->kind == PROGRAM_UNKNOWN
                              ? "it is not an ELF, PE or Mach-O executable"
                              : "its header names an unknown system or processor",
                          path);
    for (size_t i = 0; i < header->platforms.count; i++)
        if (!add_platform(job, set, &executable, header->platforms.items[i]))
            return false;
    return true;
}

static bool agree(job_context *job, const char **agreed, const char *found, const char *what)
{
    if (found && *agreed && strcmp(found, *agreed) != 0)
        return JOB_MISUSE(job, "the executables differ in their %s: %s and %s", what, *agreed,
                          found);
    if (found)
        *agreed = found;
    return true;
}

static bool agree_on_identity(job_context *job, executable_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        if (!agree(job, &set->type, set->items[i].type, "provider type") ||
            !agree(job, &set->version, set->items[i].version, "version"))
            return false;
    return true;
}

static int compare_platforms(const void *a, const void *b)
{
    return strcmp(((const provider_executable *)a)->platform,
                  ((const provider_executable *)b)->platform);
}

bool executables_inspect(job_context *job, executable_set *set, const string_list *operands)
{
    *set = (executable_set){0};
    for (size_t i = 0; i < operands->count; i++)
        if (!add_operand(job, set, operands->items[i]))
            return false;
    if (!set->count)
        return JOB_MISUSE(job, "name the provider's executable");
    qsort(set->items, set->count, sizeof *set->items, compare_platforms);
    return agree_on_identity(job, set);
}

const provider_executable *executables_native(const executable_set *set)
{
    const provider_executable *best = set->items;
    for (const provider_executable *next = set->items; next < set->items + set->count; next++)
        if (runs_here(next) &&
            (!runs_here(best) || strcmp(processor_of(next->platform), stack__platform.cpu) == 0))
            best = next;
    return best;
}

static void ask_version(job_context *job, provider_executable *executable)
{
    /* A job of its own: a Go provider fails here harmlessly. */
    job_context asking = {0};
    process_call process = {.arguments = (const char *[]){executable->path, "-version", NULL},
                            .input = "",
                            .seconds = ANSWER_SECONDS,
                            .output_limit = VERSION_LIMIT};
    provider_executable answer = {0};
    if (process_run(&asking, &process) && process.succeeded)
        read_identity(job, &answer, job_trim(job, process.output.data), ' ');
    executable->was_asked = true;
    executable->stated_version = answer.version;
    executable->crash_signal = process.signal;
    if (!executable->type)
        executable->type = answer.type;
    if (!executable->version)
        executable->version = answer.version;
    job->arena.failed |= asking.arena.failed;
    job_free(&asking);
}

bool executables_ask_version(job_context *job, executable_set *set)
{
    for (provider_executable *next = set->items; next < set->items + set->count; next++)
        if (!(next->type && next->version) && runs_here(next))
            ask_version(job, next);
    return agree_on_identity(job, set);
}

const char *executables_version(job_context *job, const executable_set *set, const char *chosen)
{
    if (chosen || set->version)
        return version_parse(job, chosen ? chosen : set->version);
    const provider_executable *native = executables_native(set);
    const char *reason = "";
    if (!runs_here(native))
        reason = job_format(job, ", as no executable is for %s_%s", stack__platform.os,
                            stack__platform.cpu);
    else if (native->crash_signal)
        reason = job_format(job, ", as %s crashes when it is run here (%s)", native->given,
                            stack__signal_name(native->crash_signal));
    job_fail(job, JOB_MISUSED, "cannot tell the provider's version%s; give --provider-version",
             reason);
    return NULL;
}

static bool check_version(job_context *job, provider_executable *executable, const char *version)
{
    if (!executable->was_asked && runs_here(executable))
        ask_version(job, executable);
    if (executable->crash_signal)
        return JOB_FAIL(job,
                        "%s crashes when it is run here (%s); mend the build, or release it as "
                        "it is with --skip-version-check",
                        executable->given, stack__signal_name(executable->crash_signal));
    const char *const claims[] = {executable->stated_version, executable->version};
    for (size_t i = 0; i < STACK__COUNT(claims); i++)
        if (claims[i] && strcmp(claims[i], version) != 0)
            return JOB_FAIL(job,
                            "%s calls itself version %s, and would be released as %s; build "
                            "that version, or release this file as it is with "
                            "--skip-version-check",
                            executable->given, claims[i], version);
    return !job->arena.failed;
}

bool executables_check_version(job_context *job, executable_set *set, const char *version)
{
    for (size_t i = 0; i < set->count; i++)
        if (!check_version(job, &set->items[i], version))
            return false;
    return true;
}

const char *executable_file(job_context *job, const char *type, const char *version,
                            const char *platform)
{
    return job_format(job, PROVIDER_PREFIX "%s_v%s%s", type, version,
                      is_for(platform, "windows") ? ".exe" : "");
}
