/* The offsets are those of PKWARE's APPNOTE, sections 4.3 and 4.5.3. */
#include "stackctl/common/package/zip.h"

#include <string.h>
#include <zlib.h>

#define IN_ZIP64 INT64_C(0xFFFFFFFF)

enum {
    CHUNK_SIZE = 32 * 1024,
    MAX_UNPACKED_GIB = 4,
    MAX_FIELD = 0xFFFF,

    SIGNATURE_SIZE = 4,
    LOCAL_HEADER_SIZE = 30,
    HEADER_SIZE = 46,
    END_SIZE = 22,
    END64_SIZE = 56,
    LOCATOR_SIZE = 20,
    ZIP64_FIELD = 1,

    FLAG_ENCRYPTED = 1,
    METHOD_STORED = 0,
    METHOD_DEFLATED = 8,
    MADE_ON_UNIX = 3,
    MADE_ON_MACOS = 19,
    DOS_FOLDER = 0x10,
    UNIX_KIND = 0170000,
    UNIX_FOLDER = 0040000,
    UNIX_FILE = 0100000,
    UNIX_EXECUTABLE = 0100
};

#define UNUSABLE(job, zip, why) JOB_FAIL(job, "%s is not a usable zip: %s", (zip)->name, why)
#define DAMAGED(job, zip) UNUSABLE(job, zip, "it is damaged or cut short")

/* Little-endian. One past any file's size is cut down, so that no sum of a few overflows. */
static int64_t number(const unsigned char *bytes, size_t size)
{
    const uint64_t most = UINT64_C(1) << 60;
    uint64_t value = 0;
    while (size > 0)
        value = value << 8 | bytes[--size];
    return (int64_t)(value < most ? value : most);
}

static bool starts_with(const unsigned char *bytes, const char *signature)
{
    return memcmp(bytes, signature, SIGNATURE_SIZE) == 0;
}

static bool read_at(job_context *job, const zip_reader *zip, int64_t offset, void *bytes,
                    size_t size)
{
    size_t count = size;
    if (offset < 0 || offset > zip->end)
        return DAMAGED(job, zip);
    if (!job_check(job, stack__fs_read_at(zip->fd, offset, bytes, &count), "cannot read %s",
                   zip->name))
        return false;
    return count == size || DAMAGED(job, zip);
}

/* The directory stands right before the record that describes it, which is at `end`. */
static bool place_directory(job_context *job, zip_reader *zip, int64_t end, int64_t size,
                            int64_t offset)
{
    zip->end = end;
    zip->next = end - size;
    zip->start = zip->next - offset;
    return zip->start >= 0 || DAMAGED(job, zip);
}

static bool place_directory64(job_context *job, zip_reader *zip, int64_t end)
{
    unsigned char record[END64_SIZE];
    if (!read_at(job, zip, end, record, sizeof record))
        return false;
    if (!starts_with(record, "PK\6\6"))
        return DAMAGED(job, zip);
    return place_directory(job, zip, end, number(record + 40, 8), number(record + 48, 8));
}

/* Only a comment follows the last record. */
static bool find_directory(job_context *job, zip_reader *zip)
{
    unsigned char tail[LOCATOR_SIZE + END_SIZE + MAX_FIELD];
    int64_t length = zip->end < (int64_t)sizeof tail ? zip->end : (int64_t)sizeof tail;
    int64_t from = zip->end - length, at = length - END_SIZE;
    if (!read_at(job, zip, from, tail, (size_t)length))
        return false;
    while (at >= 0 && !starts_with(tail + at, "PK\5\6"))
        at--;
    if (at < 0 || at + END_SIZE + number(tail + at + 20, 2) > length)
        return UNUSABLE(job, zip, "it is cut short, or another kind of file");
    const unsigned char *record = tail + at;
    if (at >= LOCATOR_SIZE && starts_with(record - LOCATOR_SIZE, "PK\6\7"))
        return place_directory64(job, zip, number(record - LOCATOR_SIZE + 8, 8));
    return place_directory(job, zip, from + at, number(record + 12, 4), number(record + 16, 4));
}

bool zip_open(job_context *job, zip_reader *zip, const char *path)
{
    *zip = (zip_reader){.name = stack__path_base(path), .fd = -1};
    stack__fs_info info = {0};
    int problem = stack__fs_open(&zip->fd, path);
    if (!problem)
        problem = stack__fs_describe_fd(&info, zip->fd);
    zip->end = info.size;
    return job_check(job, problem, "cannot read %s", path) && find_directory(job, zip);
}

void zip_close(const zip_reader *zip)
{
    stack__fs_close(zip->fd);
}

bool zip_has_more(const zip_reader *zip)
{
    return zip->next < zip->end;
}

/* Numbers that did not fit the header stand in one of the extra fields. */
static void widen(zip_entry *entry, const unsigned char *extra, size_t length)
{
    int64_t *const numbers[] = {&entry->size, &entry->packed_size, &entry->offset};
    for (size_t at = 0, end; at + 4 <= length; at = end) {
        end = at + 4 + (size_t)number(extra + at + 2, 2);
        if (end > length || number(extra + at, 2) != ZIP64_FIELD)
            continue;
        at += 4;
        for (size_t i = 0; i < STACK__COUNT(numbers) && at + 8 <= end; i++) {
            if (*numbers[i] == IN_ZIP64) {
                *numbers[i] = number(extra + at, 8);
                at += 8;
            }
        }
    }
}

static void read_mode(zip_entry *entry, const unsigned char *header)
{
    bool has_mode = header[5] == MADE_ON_UNIX || header[5] == MADE_ON_MACOS;
    int64_t mode = has_mode ? number(header + 40, 2) : 0, kind = mode & UNIX_KIND;
    bool is_folder = has_mode ? kind == UNIX_FOLDER : (header[38] & DOS_FOLDER) != 0;
    if (is_folder || stack__text_has_suffix(entry->name, "/"))
        entry->kind = STACK__FS_FOLDER;
    else
        entry->kind = kind == 0 || kind == UNIX_FILE ? STACK__FS_REGULAR : STACK__FS_OTHER;
    entry->executable = (mode & UNIX_EXECUTABLE) != 0;
}

bool zip_next(job_context *job, zip_reader *zip, zip_entry *entry)
{
    unsigned char header[HEADER_SIZE], extra[MAX_FIELD];
    if (!read_at(job, zip, zip->next, header, sizeof header))
        return false;
    int64_t method = number(header + 10, 2), name_length = number(header + 28, 2),
            extra_length = number(header + 30, 2), name_at = zip->next + HEADER_SIZE;
    zip->next = name_at + name_length + extra_length + number(header + 32, 2);
    if (!starts_with(header, "PK\1\2") || zip->next > zip->end)
        return DAMAGED(job, zip);
    if (header[8] & FLAG_ENCRYPTED)
        return UNUSABLE(job, zip, "it is encrypted");
    if (method != METHOD_STORED && method != METHOD_DEFLATED)
        return UNUSABLE(job, zip, "Terraform unpacks no compression but Deflate");

    char *name = stack__arena_text(&job->arena, (size_t)name_length);
    if (!name || !read_at(job, zip, name_at, name, (size_t)name_length) ||
        !read_at(job, zip, name_at + name_length, extra, (size_t)extra_length))
        return false;
    if (name_length == 0 || strcspn(name, "\n") != (size_t)name_length)
        return UNUSABLE(job, zip, "a file's name is empty, or holds a line break or a NUL");
    *entry = (zip_entry){.name = name,
                         .deflated = method == METHOD_DEFLATED,
                         .crc = (uint32_t)number(header + 16, 4),
                         .packed_size = number(header + 20, 4),
                         .size = number(header + 24, 4),
                         .offset = number(header + 42, 4)};
    widen(entry, extra, (size_t)extra_length);
    read_mode(entry, header);
    return true;
}

typedef struct unpacking {
    const zip_reader *zip;
    int64_t at, end; /* The packed bytes that are still to be read. */
    int64_t left;    /* How many are still to come out. */
    uLong crc;
    byte_sink *sink;
    void *context;
} unpacking;

static bool take_in(job_context *job, unpacking *work, unsigned char chunk[CHUNK_SIZE], uInt *count)
{
    *count = work->end - work->at < CHUNK_SIZE ? (uInt)(work->end - work->at) : CHUNK_SIZE;
    work->at += *count;
    return read_at(job, work->zip, work->at - *count, chunk, *count);
}

static bool give_out(job_context *job, unpacking *work, const unsigned char *bytes, uInt count)
{
    if (count > work->left)
        return DAMAGED(job, work->zip);
    work->left -= count;
    work->crc = crc32(work->crc, bytes, count);
    return work->sink(job, work->context, bytes, count);
}

static bool copy_all(job_context *job, unpacking *work)
{
    unsigned char chunk[CHUNK_SIZE];
    bool ok = true;
    for (uInt count; ok && work->at < work->end;)
        ok = take_in(job, work, chunk, &count) && give_out(job, work, chunk, count);
    return ok;
}

static bool inflate_all(job_context *job, unpacking *work)
{
    unsigned char packed[CHUNK_SIZE], plain[CHUNK_SIZE];
    z_stream stream = {0};
    int result = inflateInit2(&stream, -MAX_WBITS);
    bool ok = true;
    while (ok && result == Z_OK) {
        if (stream.avail_in == 0) {
            stream.next_in = packed;
            ok = take_in(job, work, packed, &stream.avail_in);
        }
        stream.next_out = plain;
        stream.avail_out = CHUNK_SIZE;
        result = ok ? inflate(&stream, Z_NO_FLUSH) : result;
        ok = ok && give_out(job, work, plain, CHUNK_SIZE - stream.avail_out);
    }
    inflateEnd(&stream);
    if (result == Z_MEM_ERROR)
        return JOB_NO_MEMORY(job);
    return ok && (result == Z_STREAM_END || DAMAGED(job, work->zip));
}

bool zip_stream(job_context *job, zip_reader *zip, const zip_entry *entry, byte_sink *sink,
                void *context)
{
    /* Entries may share their bytes, so the packed size counts too, where it is the larger. */
    zip->unpacked += entry->size > entry->packed_size ? entry->size : entry->packed_size;
    if (zip->unpacked > (int64_t)MAX_UNPACKED_GIB << 30)
        return JOB_FAIL(job, "%s unpacks to more than %d GiB", zip->name, MAX_UNPACKED_GIB);
    unsigned char header[LOCAL_HEADER_SIZE];
    int64_t at = zip->start + entry->offset;
    if (!read_at(job, zip, at, header, sizeof header))
        return false;
    if (!starts_with(header, "PK\3\4"))
        return DAMAGED(job, zip);
    at += LOCAL_HEADER_SIZE + number(header + 26, 2) + number(header + 28, 2);
    unpacking work = {zip, at, at + entry->packed_size, entry->size, 0, sink, context};
    if (!(entry->deflated ? inflate_all(job, &work) : copy_all(job, &work)))
        return false;
    return (work.left == 0 && work.crc == entry->crc) || DAMAGED(job, zip);
}
