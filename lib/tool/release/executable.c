#include "tool/release/executable.h"

#include "tool/common/files.h"
#include "tool/common/input.h"
#include "tool/common/names.h"
#include "tool/release/process.h"

#include <errno.h>
#include <string.h>

enum {
    ANSWER_SECONDS = 60,
    VERSION_LIMIT = 64 * 1024
};

/* Offsets and values from the System V ABI. Those of the program headers depend on the class. */
enum {
    ELF_HEADER_SIZE = 64,
    ELF_CLASS_AT = 4,
    ELF_BYTE_ORDER_AT = 5,
    ELF_SYSTEM_AT = 7,
    ELF_MACHINE_AT = 18,
    ELF_32_BITS = 1,
    ELF_64_BITS = 2,
    ELF_LITTLE_ENDIAN = 1,
    ELF_SYSTEM_V = 0,
    ELF_LINUX = 3,
    ELF_FREEBSD = 9,
    ELF_INTERPRETER = 3
};

/* Little-endian machines, by the names that Terraform uses. */
static const struct {
    unsigned machine, width;
    const char *name;
} machines[] = {
    {62, ELF_64_BITS, "amd64"}, {183, ELF_64_BITS, "arm64"},  {3, ELF_32_BITS, "386"},
    {40, ELF_32_BITS, "arm"},   {21, ELF_64_BITS, "ppc64le"}, {243, ELF_64_BITS, "riscv64"},
};

static uint64_t little_endian(const unsigned char *bytes, size_t size)
{
    uint64_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

static bool read_exactly(int fd, uint64_t offset, unsigned char *bytes, size_t size)
{
    size_t count = size;
    return offset <= INT32_MAX && stack__fs_read_at(fd, (int64_t)offset, bytes, &count) == 0 &&
           count == size;
}

/* Only a program that loads shared libraries names a loader. */
static bool names_loader(int fd, const unsigned char *header)
{
    bool wide = header[ELF_CLASS_AT] == ELF_64_BITS;
    uint64_t offset = wide ? little_endian(header + 32, 8) : little_endian(header + 28, 4);
    const unsigned char *entry_size = header + (wide ? 54 : 42), *entry_count = entry_size + 2;
    unsigned char kind[4];
    for (uint64_t left = little_endian(entry_count, 2);
         left && read_exactly(fd, offset, kind, sizeof kind); left--) {
        if (little_endian(kind, sizeof kind) == ELF_INTERPRETER)
            return true;
        offset += little_endian(entry_size, 2);
    }
    return false;
}

static void read_headers(stack__job *job, stack__executable *executable, int fd)
{
    unsigned char header[ELF_HEADER_SIZE];
    if (!read_exactly(fd, 0, header, sizeof header) || memcmp(header, "\177ELF", 4) != 0 ||
        header[ELF_BYTE_ORDER_AT] != ELF_LITTLE_ENDIAN)
        return;
    executable->needs_libraries = names_loader(fd, header);

    unsigned abi = header[ELF_SYSTEM_AT];
    const char *system = abi == ELF_SYSTEM_V || abi == ELF_LINUX ? "linux"
                         : abi == ELF_FREEBSD                    ? "freebsd"
                                                                 : NULL;
    for (size_t i = 0; system && i < STACK__COUNT(machines); i++)
        if (machines[i].machine == little_endian(header + ELF_MACHINE_AT, 2) &&
            machines[i].width == header[ELF_CLASS_AT])
            executable->platform = stack__job_format(job, "%s_%s", system, machines[i].name);
}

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

bool stack__executable_inspect(stack__job *job, stack__executable *executable, const char *path)
{
    *executable = (stack__executable){.path = stack__real_path(job, path)};
    if (!executable->path)
        return false;
    int fd, problem = stack__fs_open(&fd, executable->path);
    if (problem != EINVAL && !stack__job_check(job, problem, "cannot read %s", path))
        return false;
    stack__fs_info info;
    bool usable = !problem && stack__fs_describe_fd(&info, fd) == 0 && info.size > 0;
    if (usable)
        read_headers(job, executable, fd);
    stack__fs_close(fd);
    if (!usable)
        return STACK__FAIL(job, "%s is not a provider's executable; name the built file", path);

    const char *name = stack__path_base(path);
    if (stack__has_suffix(name, ".zip"))
        return STACK__FAIL(job, "%s is an archive; name the executable inside it", path);
    if (stack__has_suffix(name, ".exe"))
        name = stack__job_copy(job, name, strlen(name) - strlen(".exe"));
    read_identity(job, executable, name, '_');
    return true;
}

void stack__executable_ask_version(stack__job *job, stack__executable *executable)
{
    if (executable->type && executable->version)
        return;
    /* A job of its own: another platform's program, or a Go provider, fails here harmlessly. */
    stack__job asking = {0};
    stack__process process = {.arguments = (const char *[]){executable->path, "-version", NULL},
                              .input = "",
                              .seconds = ANSWER_SECONDS,
                              .output_limit = VERSION_LIMIT};
    if (stack__process_run(&asking, &process) && process.succeeded)
        read_identity(job, executable, stack__job_trim(job, process.output.data), ' ');
    if (process.signal)
        STACK__WARN(job, "%s crashes when it is run here (%s)", executable->path,
                    stack__signal_name(process.signal));
    stack__job_free(&asking);
}

bool stack__executable_schema(stack__job *job, stack__text *schema, const char *path,
                              const char *advice)
{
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
