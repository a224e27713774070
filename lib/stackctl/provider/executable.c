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
static void read_identity(stack__job *job, stack__executable *executable, const char *text,
                          char separator)
{
    stack__strings parts;
    if (!stack__has_prefix(text, STACK__PROVIDER_PREFIX) ||
        !stack__strings_split(job, &parts, text + strlen(STACK__PROVIDER_PREFIX), separator))
        return;
    if (!executable->type && stack__is_provider_name(parts.items[0]))
        executable->type = parts.items[0];
    const char *version = parts.count > 1 ? parts.items[1] + (parts.items[1][0] == 'v') : "";
    if (!executable->version && stack__is_version(version))
        executable->version = version;
}

static bool read_header(stack__job *job, stack__executable *executable)
{
    const char *path = executable->given;
    int fd, problem = stack__fs_open(&fd, executable->path);
    if (problem != EINVAL && !stack__job_check(job, problem, "cannot read %s", path))
        return false;
    stack__fs_info info;
    bool usable = !problem && stack__fs_describe_fd(&info, fd) == 0 && info.size > 0 &&
                  stack__program_header_read(job, &executable->header, fd, info.size);
    stack__fs_close(fd);
    if (!usable)
        return STACK__FAIL(job, "%s is not a provider's executable; name the built file", path);
    if (executable->header.kind == STACK__PROGRAM_LIBRARY)
        return STACK__FAIL(job, "%s is a library or an object file; name the executable", path);
    if (executable->header.kind == STACK__PROGRAM_DAMAGED)
        return STACK__FAIL(job, "%s is cut off or damaged; build or copy it again", path);
    return true;
}

bool stack__executable_inspect(stack__job *job, stack__executable *executable, const char *path)
{
    *executable = (stack__executable){.given = path, .path = stack__real_path(job, path)};
    if (!executable->path || !read_header(job, executable))
        return false;
    const char *name = stack__path_base(path), *lower = stack__job_lowercase(job, name);
    if (stack__has_suffix(lower, ".zip"))
        return STACK__FAIL(job, "%s is an archive; name the executable inside it", path);
    if (stack__has_suffix(lower, ".exe"))
        name = stack__job_copy(job, name, strlen(name) - strlen(".exe"));
    read_identity(job, executable, name, '_');
    return true;
}

static bool is_for(const char *platform, const char *system)
{
    return stack__has_prefix(platform, system) && platform[strlen(system)] == '_';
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
           stack__has_word(stack__platform.other_cpus, processor, strlen(processor));
}

static bool runs_here(const stack__executable *executable)
{
    if (executable->platform)
        return platform_runs_here(executable->platform);
    const stack__program_header *header = &executable->header;
    for (size_t i = 0; i < header->platforms.count; i++)
        if (platform_runs_here(header->platforms.items[i]))
            return true;
    /* A script, say, which only running it can judge. */
    return !header->platforms.count &&
           (!header->system || strcmp(header->system, stack__platform.os) == 0);
}

/* For messages, about a file whose header says something. */
static const char *built_for(stack__job *job, const stack__program_header *header)
{
    if (!header->platforms.count)
        return header->system ? header->system : "a system that uses ELF";
    return stack__strings_join(job, &header->platforms, " and ");
}

bool stack__executable_schema(stack__job *job, stack__text *schema,
                              const stack__executable *executable, const char *advice)
{
    const char *path = executable->path;
    if (!runs_here(executable))
        return STACK__FAIL(job, "%s is for %s, so it cannot be asked for its schema on %s_%s; %s",
                           executable->given,
                           executable->platform ? executable->platform
                                                : built_for(job, &executable->header),
                           stack__platform.os, stack__platform.cpu, advice);
    if (stack__fs_check_access(path, STACK__FS_TO_RUN) != 0)
        return STACK__FAIL(job, "%s is not executable; %s", executable->given,
                           stack__platform.has_execute_bit ? "run chmod +x on it"
                                                           : "end its name in .exe");
    stack__process process = {.arguments = (const char *[]){path, "-schema", NULL},
                              .input = "",
                              .seconds = ANSWER_SECONDS,
                              .output_limit = STACK__LARGE_FILE_LIMIT};
    if (!stack__process_run(job, &process))
        return false;
    if (!process.succeeded || process.output.data[0] != '{')
        return STACK__FAIL(job, "%s does not answer -schema; %s%s%.2000s", path, advice,
                           *process.errors ? "\nIt said: " : "", process.errors);
    *schema = process.output;
    return true;
}

static bool header_allows(const stack__program_header *header, const char *platform)
{
    if (header->kind == STACK__PROGRAM_UNKNOWN)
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

static bool add_platform(stack__job *job, stack__executables *set,
                         const stack__executable *executable, const char *platform)
{
    for (size_t i = 0; i < set->count; i++)
        if (strcmp(set->items[i].platform, platform) == 0)
            return STACK__MISUSE(job,
                                 "two executables are for %s, %s and %s; name one provider, with "
                                 "one executable for each platform",
                                 platform, set->items[i].given, executable->given);
    stack__executable *items = stack__job_grow(job, set->items, set->count, sizeof *items);
    if (!items)
        return false;
    items[set->count] = *executable;
    items[set->count++].platform = platform;
    set->items = items;
    return true;
}

static bool add_operand(stack__job *job, stack__executables *set, const char *operand)
{
    const char *equals = strchr(operand, '=');
    const char *platform = equals ? stack__job_copy(job, operand, (size_t)(equals - operand)) : "";
    bool named = equals && stack__is_platform(platform) && !stack__fs_exists(operand);
    const char *path = named ? equals + 1 : operand;
    stack__executable executable;
    if (!stack__executable_inspect(job, &executable, path))
        return false;
    const stack__program_header *header = &executable.header;
    if (named && !header_allows(header, platform))
        return STACK__MISUSE(job, "%s is built for %s, not for %s", path, built_for(job, header),
                             platform);
    if (named)
        return add_platform(job, set, &executable, platform);
    if (!header->platforms.count)
        return STACK__MISUSE(job,
                             "cannot tell which platform %s is for: %s. If it is the provider, "
                             "name the platform, as in solaris_amd64=%s",
                             path,
                             header->kind == STACK__PROGRAM_UNKNOWN
                                 ? "it is not an ELF, PE or Mach-O executable"
                                 : "its header names an unknown system or processor",
                             path);
    for (size_t i = 0; i < header->platforms.count; i++)
        if (!add_platform(job, set, &executable, header->platforms.items[i]))
            return false;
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

static bool settle_identity(stack__job *job, stack__executables *set)
{
    for (size_t i = 0; i < set->count; i++)
        if (!agree(job, &set->type, set->items[i].type, "provider type") ||
            !agree(job, &set->version, set->items[i].version, "version"))
            return false;
    return true;
}

static int compare_platforms(const void *a, const void *b)
{
    return strcmp(((const stack__executable *)a)->platform,
                  ((const stack__executable *)b)->platform);
}

bool stack__executables_inspect(stack__job *job, stack__executables *set,
                                const stack__strings *operands)
{
    *set = (stack__executables){0};
    for (size_t i = 0; i < operands->count; i++)
        if (!add_operand(job, set, operands->items[i]))
            return false;
    if (!set->count)
        return STACK__MISUSE(job, "name the provider's executable");
    qsort(set->items, set->count, sizeof *set->items, compare_platforms);
    return settle_identity(job, set);
}

const stack__executable *stack__executables_native(const stack__executables *set)
{
    const stack__executable *best = set->items;
    for (const stack__executable *next = set->items; next < set->items + set->count; next++)
        if (runs_here(next) &&
            (!runs_here(best) || strcmp(processor_of(next->platform), stack__platform.cpu) == 0))
            best = next;
    return best;
}

static void ask_version(stack__job *job, stack__executable *executable)
{
    /* A job of its own: a Go provider fails here harmlessly. */
    stack__job asking = {0};
    stack__process process = {.arguments = (const char *[]){executable->path, "-version", NULL},
                              .input = "",
                              .seconds = ANSWER_SECONDS,
                              .output_limit = VERSION_LIMIT};
    stack__executable answer = {0};
    if (stack__process_run(&asking, &process) && process.succeeded)
        read_identity(job, &answer, stack__job_trim(job, process.output.data), ' ');
    executable->was_asked = true;
    executable->stated_version = answer.version;
    executable->crash_signal = process.signal;
    if (!executable->type)
        executable->type = answer.type;
    if (!executable->version)
        executable->version = answer.version;
    job->arena.failed |= asking.arena.failed;
    stack__job_free(&asking);
}

bool stack__executables_ask_version(stack__job *job, stack__executables *set)
{
    for (stack__executable *next = set->items; next < set->items + set->count; next++)
        if (!(next->type && next->version) && runs_here(next))
            ask_version(job, next);
    return settle_identity(job, set);
}

const char *stack__executables_version(stack__job *job, const stack__executables *set,
                                       const char *chosen)
{
    if (chosen || set->version)
        return stack__version_parse(job, chosen ? chosen : set->version);
    const stack__executable *native = stack__executables_native(set);
    const char *reason = "";
    if (!runs_here(native))
        reason = stack__job_format(job, ", as no executable is for %s_%s", stack__platform.os,
                                   stack__platform.cpu);
    else if (native->crash_signal)
        reason = stack__job_format(job, ", as %s crashes when it is run here (%s)", native->given,
                                   stack__signal_name(native->crash_signal));
    stack__job_fail(job, STACK__MISUSED,
                    "cannot tell the provider's version%s; give --provider-version", reason);
    return NULL;
}

static bool check_version(stack__job *job, stack__executable *executable, const char *version)
{
    if (!executable->was_asked && runs_here(executable))
        ask_version(job, executable);
    if (executable->crash_signal)
        return STACK__FAIL(job,
                           "%s crashes when it is run here (%s); mend the build, or release it as "
                           "it is with --skip-version-check",
                           executable->given, stack__signal_name(executable->crash_signal));
    const char *const claims[] = {executable->stated_version, executable->version};
    for (size_t i = 0; i < STACK__COUNT(claims); i++)
        if (claims[i] && strcmp(claims[i], version) != 0)
            return STACK__FAIL(job,
                               "%s calls itself version %s, and would be released as %s; build "
                               "that version, or release this file as it is with "
                               "--skip-version-check",
                               executable->given, claims[i], version);
    return !job->arena.failed;
}

bool stack__executables_check_version(stack__job *job, stack__executables *set, const char *version)
{
    for (size_t i = 0; i < set->count; i++)
        if (!check_version(job, &set->items[i], version))
            return false;
    return true;
}

const char *stack__executable_file(stack__job *job, const char *type, const char *version,
                                   const char *platform)
{
    return stack__job_format(job, STACK__PROVIDER_PREFIX "%s_v%s%s", type, version,
                             is_for(platform, "windows") ? ".exe" : "");
}
