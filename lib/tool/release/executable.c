#include "tool/release/executable.h"

#include "tool/common/files.h"
#include "tool/common/names.h"
#include "tool/common/process.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ANSWER_SECONDS = 60,
    VERSION_LIMIT = 64 * 1024
};

/* Little-endian machines, by the names that Terraform uses. */
static const struct {
    unsigned machine, width;
    const char *name;
} machines[] = {
    {EM_X86_64, ELFCLASS64, "amd64"},  {EM_AARCH64, ELFCLASS64, "arm64"},
    {EM_386, ELFCLASS32, "386"},       {EM_ARM, ELFCLASS32, "arm"},
    {EM_PPC64, ELFCLASS64, "ppc64le"}, {EM_RISCV, ELFCLASS64, "riscv64"},
};

static uint64_t little_endian(const unsigned char *bytes, size_t size)
{
    uint64_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

#define FIELD(header, type, member) \
    little_endian((header) + offsetof(type, member), sizeof(((type *)0)->member))
#define HEADER_FIELD(header, member)                                      \
    ((header)[EI_CLASS] == ELFCLASS64 ? FIELD(header, Elf64_Ehdr, member) \
                                      : FIELD(header, Elf32_Ehdr, member))

/* Only a program that loads shared libraries names a loader. */
static bool names_loader(int fd, const unsigned char *header)
{
    uint64_t offset = HEADER_FIELD(header, e_phoff);
    for (uint64_t left = HEADER_FIELD(header, e_phnum); left && offset <= INT32_MAX; left--) {
        unsigned char kind[sizeof(Elf64_Word)];
        if (pread(fd, kind, sizeof kind, (off_t)offset) != sizeof kind)
            break;
        if (little_endian(kind, sizeof kind) == PT_INTERP)
            return true;
        offset += HEADER_FIELD(header, e_phentsize);
    }
    return false;
}

static void read_headers(stack__job *job, stack__executable *executable, int fd)
{
    unsigned char header[sizeof(Elf64_Ehdr)];
    if (pread(fd, header, sizeof header, 0) != sizeof header ||
        memcmp(header, ELFMAG, SELFMAG) != 0 || header[EI_DATA] != ELFDATA2LSB)
        return;
    executable->needs_libraries = names_loader(fd, header);

    unsigned abi = header[EI_OSABI];
    const char *system = abi == ELFOSABI_SYSV || abi == ELFOSABI_LINUX ? "linux"
                         : abi == ELFOSABI_FREEBSD                     ? "freebsd"
                                                                       : NULL;
    for (size_t i = 0; system && i < sizeof machines / sizeof *machines; i++)
        if (machines[i].machine == HEADER_FIELD(header, e_machine) &&
            machines[i].width == header[EI_CLASS])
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
    int fd = open(executable->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return STACK__FAIL_ERRNO(job, "cannot read %s", path);
    struct stat status;
    bool usable = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    if (usable)
        read_headers(job, executable, fd);
    close(fd);
    if (!usable)
        return STACK__FAIL(job, "%s is not a provider's executable; name the built file", path);

    const char *name = stack__base_name(path);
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
        stack__job_warn(job, "%s crashes when it is run here (%s)", executable->path,
                        strsignal(process.signal));
    stack__job_free(&asking);
}

bool stack__executable_schema(stack__job *job, stack__text *schema, const char *path,
                              const char *advice)
{
    stack__process process = {.arguments = (const char *[]){path, "-schema", NULL},
                              .input = "",
                              .seconds = ANSWER_SECONDS,
                              .output_limit = STACK__SCHEMA_LIMIT};
    if (!stack__process_run(job, &process))
        return false;
    if (!process.succeeded || process.output.data[0] != '{')
        return STACK__FAIL(job, "%s does not answer -schema; %s%s%.2000s", path, advice,
                           *process.errors ? "\nIt said: " : "", process.errors);
    *schema = process.output;
    return true;
}
