#include "stackctl/provider/program_header.h"

#include "util/os/file.h"

#include <string.h>

enum {
    NAME_LIMIT = 256,
    /* No real program comes near this, and it bounds the time spent on a file that lies. */
    MAX_READS = 100000
};

/* A file, or one processor's part of a universal file. */
typedef struct image {
    job_context *job;
    program_header *header;
    int fd;
    uint64_t start, size;
    unsigned reads;
    bool damaged; /* It sticks, and every later read gives zeros. */
} image;

typedef struct processor {
    uint32_t code;
    const char *name;
} processor;

static bool holds(image *file, uint64_t offset, uint64_t size)
{
    file->damaged |= size && (offset > file->size || size > file->size - offset);
    return !file->damaged;
}

static void read_bytes(image *file, uint64_t offset, void *bytes, size_t size)
{
    size_t count = size;
    if (!holds(file, offset, size) || ++file->reads > MAX_READS ||
        stack__fs_read_at(file->fd, (int64_t)(file->start + offset), bytes, &count) != 0 ||
        count != size) {
        file->damaged = true;
        memset(bytes, 0, size);
    }
}

static uint64_t little_endian(image *file, uint64_t offset, size_t size)
{
    unsigned char bytes[8];
    read_bytes(file, offset, bytes, size);
    uint64_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

static uint64_t big_endian(image *file, uint64_t offset, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | little_endian(file, offset + i, 1);
    return value;
}

static bool has_at(image *file, uint64_t offset, const char *wanted, size_t size)
{
    char bytes[8];
    if (offset > file->size || size > file->size - offset)
        return false;
    read_bytes(file, offset, bytes, size);
    return memcmp(bytes, wanted, size) == 0;
}

static void read_name(image *file, uint64_t offset, char name[NAME_LIMIT])
{
    memset(name, 0, NAME_LIMIT);
    if (holds(file, offset, 1))
        read_bytes(file, offset, name,
                   file->size - offset < NAME_LIMIT ? (size_t)(file->size - offset)
                                                    : NAME_LIMIT - 1);
}

static void add_platform(const image *file, const char *system, const processor *known,
                         uint64_t code)
{
    while (known->name && known->code != code)
        known++;
    if (!known->name)
        return;
    string_list *platforms = &file->header->platforms;
    const char *platform = job_format(file->job, "%s_%s", system, known->name);
    if (!strings_has(platforms, platform))
        strings_add(file->job, platforms, platform);
}

static void add_library(const image *file, const char *name)
{
    file->header->needs_libraries = true;
    if (!file->header->library)
        file->header->library = job_copy(file->job, name, strlen(name));
}

/* ---- ELF, from the System V ABI. Offsets past the first 24 bytes depend on the class. ---- */

enum {
    ELF_CLASS_AT = 4,
    ELF_BYTE_ORDER_AT = 5,
    ELF_SYSTEM_AT = 7,
    ELF_TYPE_AT = 16,
    ELF_MACHINE_AT = 18,
    ELF_ENTRY_AT = 24,
    ELF_NOTE_OWNER_AT = 12,
    ELF_64_BITS = 2,
    ELF_LITTLE_ENDIAN = 1,
    ELF_SYSTEM_V = 0,
    ELF_LINUX = 3,
    ELF_FREEBSD = 9,
    ELF_FIXED = 2,
    ELF_MOVABLE = 3,
    ELF_LOAD = 1,
    ELF_INTERPRETER = 3,
    ELF_NOTE = 4
};

static const processor elf_32[] = {{3, "386"}, {40, "arm"}, {0}};
static const processor elf_64[] = {
    {62, "amd64"}, {183, "arm64"}, {21, "ppc64le"}, {243, "riscv64"}, {0}};

static void read_elf_segment(image *file, uint64_t at, size_t word)
{
    uint64_t kind = little_endian(file, at, 4), offset = little_endian(file, at + word, word);
    if (kind == ELF_LOAD)
        holds(file, offset, little_endian(file, at + 4 * word, word));
    /* Only a program that loads shared libraries names a loader. */
    file->header->needs_libraries |= kind == ELF_INTERPRETER;
    /* Not every linker puts FreeBSD's number in the header, but its start-up code has a note. */
    if (kind == ELF_NOTE && has_at(file, offset + ELF_NOTE_OWNER_AT, "FreeBSD", sizeof "FreeBSD"))
        file->header->system = "freebsd";
}

static bool read_elf(image *file)
{
    if (little_endian(file, ELF_BYTE_ORDER_AT, 1) != ELF_LITTLE_ENDIAN)
        return true;
    size_t word = little_endian(file, ELF_CLASS_AT, 1) == ELF_64_BITS ? 8 : 4;
    uint64_t abi = little_endian(file, ELF_SYSTEM_AT, 1);
    if (abi == ELF_FREEBSD)
        file->header->system = "freebsd";

    uint64_t at = little_endian(file, ELF_ENTRY_AT + word, word), sizes_at = 30 + 3 * word;
    uint64_t step = little_endian(file, sizes_at, 2), left = little_endian(file, sizes_at + 2, 2);
    for (; left && !file->damaged; left--, at += step)
        read_elf_segment(file, at, word);

    const char *system = file->header->system;
    if (system || abi == ELF_SYSTEM_V || abi == ELF_LINUX)
        add_platform(file, system ? system : "linux", word == 8 ? elf_64 : elf_32,
                     little_endian(file, ELF_MACHINE_AT, 2));
    /* A position-independent program has a library's type, and a place to start. */
    uint64_t type = little_endian(file, ELF_TYPE_AT, 2);
    return type == ELF_FIXED || (type == ELF_MOVABLE && little_endian(file, ELF_ENTRY_AT, word));
}

/* ---- PE, from Microsoft's specification. Offsets count from the signature. ---- */

enum {
    PE_POINTER_AT = 0x3C, /* In the DOS header. */
    PE_MACHINE_AT = 4,
    PE_SECTION_COUNT_AT = 6,
    PE_OPTIONAL_SIZE_AT = 20,
    PE_FLAGS_AT = 22,
    PE_OPTIONAL_AT = 24,
    PE_TABLE_COUNT_AT_32 = PE_OPTIONAL_AT + 92,
    PE_TABLE_COUNT_AT_64 = PE_OPTIONAL_AT + 108,
    PE_IMPORTS_AFTER_COUNT = 12,
    PE_64_BITS = 0x20B,
    PE_EXECUTABLE = 0x2,
    PE_DLL = 0x2000,

    PE_SECTION_SIZE = 40,
    PE_SECTION_ADDRESS_AT = 12,
    PE_SECTION_LENGTH_AT = 16,
    PE_SECTION_OFFSET_AT = 20,
    PE_IMPORT_SIZE = 20,
    PE_IMPORT_NAME_AT = 12
};

static const processor pe_machines[] = {
    {0x8664, "amd64"}, {0xAA64, "arm64"}, {0x14C, "386"}, {0x1C4, "arm"}, {0}};

static const char windows_libraries[] =
    "advapi32 bcrypt bcryptprimitives cfgmgr32 combase comctl32 comdlg32 credui crypt32 dbghelp "
    "dnsapi gdi32 imm32 iphlpapi kernel32 kernelbase mpr msvcrt mswsock ncrypt netapi32 normaliz "
    "ntdll ole32 oleaut32 pdh powrprof psapi rpcrt4 secur32 setupapi shell32 shlwapi sspicli "
    "ucrtbase user32 userenv version wevtapi winhttp wininet winmm wintrust wldap32 ws2_32 "
    "wsock32 wtsapi32";

static bool comes_with_windows(job_context *job, const char *name)
{
    name = job_lowercase(job, name);
    return stack__text_has_prefix(name, "api-ms-win-") ||
           (stack__text_has_suffix(name, ".dll") &&
            stack__words_have(windows_libraries, name, strlen(name) - strlen(".dll")));
}

/* Where the file has what is loaded at `address`. Also checks that each section is whole. */
static uint64_t pe_offset(image *file, uint64_t pe, uint64_t address)
{
    uint64_t at = pe + PE_OPTIONAL_AT + little_endian(file, pe + PE_OPTIONAL_SIZE_AT, 2);
    uint64_t found = file->size;
    for (uint64_t left = little_endian(file, pe + PE_SECTION_COUNT_AT, 2); left && !file->damaged;
         left--, at += PE_SECTION_SIZE) {
        uint64_t start = little_endian(file, at + PE_SECTION_ADDRESS_AT, 4);
        uint64_t length = little_endian(file, at + PE_SECTION_LENGTH_AT, 4);
        uint64_t offset = little_endian(file, at + PE_SECTION_OFFSET_AT, 4);
        if (holds(file, offset, length) && address >= start && address - start < length)
            found = offset + (address - start);
    }
    return found;
}

static bool read_pe(image *file, uint64_t pe)
{
    file->header->system = "windows";
    add_platform(file, "windows", pe_machines, little_endian(file, pe + PE_MACHINE_AT, 2));
    bool wide = little_endian(file, pe + PE_OPTIONAL_AT, 2) == PE_64_BITS;
    uint64_t count_at = pe + (wide ? PE_TABLE_COUNT_AT_64 : PE_TABLE_COUNT_AT_32);
    uint64_t imports = little_endian(file, count_at, 4) > 1
                           ? little_endian(file, count_at + PE_IMPORTS_AFTER_COUNT, 4)
                           : 0;
    for (uint64_t at = pe_offset(file, pe, imports), address;
         imports && (address = little_endian(file, at + PE_IMPORT_NAME_AT, 4));
         at += PE_IMPORT_SIZE) {
        char name[NAME_LIMIT];
        read_name(file, pe_offset(file, pe, address), name);
        if (!comes_with_windows(file->job, name))
            add_library(file, name);
    }
    return (little_endian(file, pe + PE_FLAGS_AT, 2) & (PE_EXECUTABLE | PE_DLL)) == PE_EXECUTABLE;
}

/* ---- Mach-O, from Apple's loader.h and fat.h. Terraform has no 32-bit build for macOS. ---- */

#define MACH_MAGIC "\xCF\xFA\xED\xFE"
#define MACH_LOAD_LIBRARY 0xCU
#define MACH_SEGMENT 0x19U
#define MACH_EXPORT_LIBRARY 0x8000001FU

enum {
    MACH_PROCESSOR_AT = 4,
    MACH_TYPE_AT = 12,
    MACH_COMMAND_COUNT_AT = 16,
    MACH_COMMANDS_AT = 32,
    MACH_EXECUTABLE = 2,
    MACH_LEAST_COMMAND = 8,
    MACH_LIBRARY_NAME_AT = 8,
    MACH_SEGMENT_OFFSET_AT = 40,
    MACH_SEGMENT_LENGTH_AT = 48,

    UNIVERSAL_COUNT_AT = 4,
    UNIVERSAL_PARTS_AT = 8,
    UNIVERSAL_OFFSET_AT = 8,
    /* A Java class starts with the same bytes, and then its version, which is 45 or more. */
    UNIVERSAL_MAX_PARTS = 32
};

static const processor mach_processors[] = {{0x01000007, "amd64"}, {0x0100000C, "arm64"}, {0}};

static void read_mach_command(image *file, uint64_t at)
{
    uint64_t kind = little_endian(file, at, 4);
    if (kind == MACH_SEGMENT)
        holds(file, little_endian(file, at + MACH_SEGMENT_OFFSET_AT, 8),
              little_endian(file, at + MACH_SEGMENT_LENGTH_AT, 8));
    if (kind != MACH_LOAD_LIBRARY && kind != MACH_EXPORT_LIBRARY)
        return;
    char name[NAME_LIMIT];
    read_name(file, at + little_endian(file, at + MACH_LIBRARY_NAME_AT, 4), name);
    if (!stack__text_has_prefix(name, "/usr/lib/") &&
        !stack__text_has_prefix(name, "/System/Library/"))
        add_library(file, name);
}

static bool read_mach(image *file)
{
    file->header->system = "darwin";
    add_platform(file, "darwin", mach_processors, little_endian(file, MACH_PROCESSOR_AT, 4));
    uint64_t at = MACH_COMMANDS_AT;
    for (uint64_t left = little_endian(file, MACH_COMMAND_COUNT_AT, 4); left && !file->damaged;
         left--) {
        uint64_t size = little_endian(file, at + 4, 4);
        file->damaged |= size < MACH_LEAST_COMMAND;
        if (holds(file, at, size))
            read_mach_command(file, at);
        at += size;
    }
    return little_endian(file, MACH_TYPE_AT, 4) == MACH_EXECUTABLE;
}

static bool read_universal(image *file, size_t word)
{
    file->header->system = "darwin";
    bool executable = true;
    uint64_t at = UNIVERSAL_PARTS_AT;
    for (uint64_t left = big_endian(file, UNIVERSAL_COUNT_AT, 4); left && !file->damaged;
         left--, at += word == 8 ? 32 : 20) {
        uint64_t start = big_endian(file, at + UNIVERSAL_OFFSET_AT, word);
        uint64_t size = big_endian(file, at + UNIVERSAL_OFFSET_AT + word, word);
        image part = {file->job, file->header, file->fd, start, size, file->reads, false};
        if (holds(file, start, size) && has_at(&part, 0, MACH_MAGIC, 4))
            executable &= read_mach(&part);
        file->reads = part.reads;
        file->damaged |= part.damaged;
    }
    return executable;
}

bool program_header_read(job_context *job, program_header *header, int fd, int64_t size)
{
    *header = (program_header){0};
    image file = {.job = job, .header = header, .fd = fd, .size = (uint64_t)size};
    bool executable, wide = has_at(&file, 0, "\xCA\xFE\xBA\xBF", 4);
    if (has_at(&file, 0, "\177ELF", 4)) {
        executable = read_elf(&file);
    } else if (has_at(&file, 0, MACH_MAGIC, 4)) {
        executable = read_mach(&file);
    } else if ((wide || has_at(&file, 0, "\xCA\xFE\xBA\xBE", 4)) &&
               big_endian(&file, UNIVERSAL_COUNT_AT, 4) <= UNIVERSAL_MAX_PARTS) {
        executable = read_universal(&file, wide ? 8 : 4);
    } else {
        uint64_t pe = has_at(&file, 0, "MZ", 2) ? little_endian(&file, PE_POINTER_AT, 4) : 0;
        if (!pe || !has_at(&file, pe, "PE\0", 4))
            return true;
        executable = read_pe(&file, pe);
    }
    header->kind = file.damaged ? PROGRAM_DAMAGED
                   : executable ? PROGRAM_EXECUTABLE
                                : PROGRAM_LIBRARY;
    return !job->arena.failed;
}
