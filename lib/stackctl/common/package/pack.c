#include "stackctl/common/package/pack.h"

#include "stackctl/common/digest.h"
#include "stackctl/common/names.h"
#include "util/base/encoding.h"
#include "util/base/utf8.h"
#include "util/os/environment.h"
#include "util/os/platform.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>
#include <string.h>

#define EMPTY_SHA256 "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

enum {
    CHUNK_SIZE = 64 * 1024,
    MAX_UNPACKED_GIB = 4
};

/* libarchive gets at files through callbacks: on Windows it takes neither our paths nor our
 * descriptors. */
typedef struct writer {
    job_context *job;
    int fd;
    struct archive *archive;
    const char *path;
    int64_t entry_size; /* Bytes given so far for the current entry. */
} writer;

typedef struct reader {
    job_context *job;
    struct archive *archive;
    const char *name;
    int fd;
    int64_t size, position;
    char *chunk;
    bool is_read;
    int64_t unpacked;
    const char *program_prefix;
    string_list sum_lines, folder_lines;
    const char *program; /* The first by name, which is the one that Terraform runs. */
    bool program_is_executable;
} reader;

static const char *reason(struct archive *archive)
{
    const char *text = archive_error_string(archive);
    return text ? text : "unknown error";
}

static bool written(job_context *job, const writer *out, la_ssize_t result)
{
    if (result < 0)
        return JOB_FAIL(job, "cannot write %s: %s", out->path, reason(out->archive));
    return true;
}

static la_ssize_t write_block(struct archive *archive, void *context, const void *bytes,
                              size_t length)
{
    (void)archive;
    const writer *out = context;
    return job_check(out->job, stack__fs_write(out->fd, bytes, length), "cannot write %s",
                     out->path)
               ? (la_ssize_t)length
               : -1;
}

static bool write_data(job_context *job, void *context, const void *bytes, size_t length)
{
    writer *out = context;
    out->entry_size += (int64_t)length;
    return written(job, out, archive_write_data(out->archive, bytes, length));
}

/* No time, owner or group is set, so each gets its format's zero whatever the time zone. Folders
 * have no entries: with them, a zip and its unpacked files would hash differently. */
static bool write_entry(job_context *job, writer *out, const tree_file *file)
{
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return JOB_NO_MEMORY(job);
    /* In the "C" locale, which is ours, these bytes are stored as they are on every system. */
    archive_entry_copy_pathname(entry, file->name);
    archive_entry_set_mode(entry, AE_IFREG | (file->executable ? 0755 : 0644));
    archive_entry_set_size(entry, file->size);
    out->entry_size = 0;
    bool ok = written(job, out, archive_write_header(out->archive, entry)) &&
              file_stream(job, file->path, write_data, out);
    archive_entry_free(entry);
    return ok && (out->entry_size == file->size ||
                  JOB_FAIL(job, "%s changed while it was being packed", file->path));
}

static bool choose_format(job_context *job, const writer *out, pack_format format)
{
    struct archive *archive = out->archive;
    if (format == PACK_ZIP)
        return written(job, out, archive_write_set_format_zip(archive));
    if (!written(job, out, archive_write_set_format_gnutar(archive)))
        return false;
    if (!written(job, out, archive_write_add_filter_gzip(archive)))
        return false;
    return written(job, out, archive_write_set_filter_option(archive, "gzip", "timestamp", NULL));
}

static bool write_archive(job_context *job, writer *out, pack_format format, const file_tree *tree)
{
    if (!out->archive)
        return JOB_NO_MEMORY(job);
    if (!choose_format(job, out, format))
        return false;
    if (!written(job, out, archive_write_set_bytes_in_last_block(out->archive, 1)))
        return false;
    if (!written(job, out, archive_write_open(out->archive, out, NULL, write_block, NULL)))
        return false;
    for (size_t i = 0; i < tree->count; i++)
        if (!write_entry(job, out, &tree->files[i]))
            return false;
    if (!written(job, out, archive_write_close(out->archive)))
        return false;
    return job_check(job, stack__fs_sync(out->fd), "cannot write %s", out->path);
}

bool pack_tree(job_context *job, const char *path, pack_format format, file_tree *tree)
{
    if (!tree_sort(job, tree))
        return false;
    int fd;
    if (!job_check(job, stack__fs_create(&fd, path, 0666), "cannot write %s", path))
        return false;
    writer out = {.job = job, .fd = fd, .archive = archive_write_new(), .path = path};
    bool ok = write_archive(job, &out, format, tree);
    archive_write_free(out.archive);
    stack__fs_close(fd);
    return ok;
}

static bool unreadable(job_context *job, const reader *in)
{
    return JOB_FAIL(job, "%s is not a usable zip: %s", in->name, reason(in->archive));
}

static la_ssize_t read_block(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    reader *in = context;
    size_t count = CHUNK_SIZE;
    if (!job_check(in->job, stack__fs_read_at(in->fd, in->position, in->chunk, &count),
                   "cannot read %s", in->name))
        return -1;
    in->position += (int64_t)count;
    *bytes = in->chunk;
    return (la_ssize_t)count;
}

static la_int64_t seek(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    reader *in = context;
    int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? in->position : in->size;
    if (offset < -from || offset > in->size - from)
        return ARCHIVE_FATAL;
    return in->position = from + offset;
}

/* In UTF-8, or NULL. On Windows only the wide form, which is UTF-16, has every character. */
static const char *entry_name(job_context *job, struct archive_entry *entry)
{
    if (!stack__platform.has_wide_names)
        return archive_entry_pathname(entry);
    stack__buffer name = {0};
    stack__encoding_error error;
    stack__buffer_string(&name, "\xFF\xFE");
    for (const wchar_t *unit = archive_entry_pathname_w(entry); unit && *unit; unit++)
        stack__buffer_append(&name, unit, sizeof *unit);
    bool decoded = stack__text_decode(&name, &error);
    const char *text = job_take(job, &name).data;
    return decoded && *text && !strstr(text, STACK__UTF8_REPLACEMENT) ? text : NULL;
}

static bool produce_entry(job_context *job, void *source, byte_sink *sink, void *context)
{
    reader *in = source;
    char chunk[CHUNK_SIZE];
    la_ssize_t count;
    while ((count = archive_read_data(in->archive, chunk, sizeof chunk)) > 0) {
        in->unpacked += count;
        if (in->unpacked > (int64_t)MAX_UNPACKED_GIB << 30)
            return JOB_FAIL(job, "%s unpacks to more than %d GiB", in->name, MAX_UNPACKED_GIB);
        if (!sink(job, context, chunk, (size_t)count))
            return false;
    }
    return count == 0 || unreadable(job, in);
}

static bool read_entry(job_context *job, reader *in, struct archive_entry *entry)
{
    const char *name = entry_name(job, entry);
    if (archive_entry_filetype(entry) == AE_IFDIR)
        return !name || in->folder_lines.count == TREE_MAX_FILES ||
               strings_add(job, &in->folder_lines, digest_sum_line(job, EMPTY_SHA256, name));
    if (!name)
        return JOB_FAIL(job, "%s holds a file whose name is not UTF-8", in->name);
    if (archive_entry_filetype(entry) != AE_IFREG)
        return JOB_FAIL(job, "%s holds something other than files and folders", in->name);
    if (in->sum_lines.count == TREE_MAX_FILES)
        return JOB_FAIL(job, "%s holds more than %d files", in->name, TREE_MAX_FILES);
    if (stack__text_has_prefix(name, in->program_prefix) && !strchr(name, '/') &&
        (!in->program || strcmp(name, in->program) < 0)) {
        in->program = job_copy(job, name, strlen(name));
        in->program_is_executable = (archive_entry_perm(entry) & 0100) != 0;
    }
    const char *sum = digest_sha256(job, produce_entry, in);
    return sum && strings_add(job, &in->sum_lines, digest_sum_line(job, sum, name));
}

static bool read_entries(job_context *job, reader *in)
{
    if (archive_read_support_format_zip_seekable(in->archive) != ARCHIVE_OK ||
        (stack__platform.has_wide_names &&
         archive_read_set_format_option(in->archive, "zip", "hdrcharset", "UTF-8") != ARCHIVE_OK) ||
        archive_read_set_seek_callback(in->archive, seek) != ARCHIVE_OK ||
        archive_read_open(in->archive, in, NULL, read_block, NULL) != ARCHIVE_OK)
        return unreadable(job, in);
    struct archive_entry *entry;
    int result;
    while ((result = archive_read_next_header(in->archive, &entry)) == ARCHIVE_OK)
        if (!read_entry(job, in, entry))
            return false;
    return result == ARCHIVE_EOF || unreadable(job, in);
}

static void read_archive(void *context)
{
    reader *in = context;
    in->archive = archive_read_new();
    in->is_read = (in->archive || JOB_NO_MEMORY(in->job)) && read_entries(in->job, in);
    archive_read_free(in->archive);
}

bool zip_package_hashes(job_context *job, zip_hashes *hashes, const char *path, const char *type,
                        const char *platform)
{
    reader in = {
        .job = job,
        .chunk = stack__arena_alloc(&job->arena, CHUNK_SIZE),
        .name = stack__path_base(path),
        .program_prefix = job_format(job, PROVIDER_PREFIX "%s", type),
    };
    stack__fs_info info = {0};
    int problem = stack__fs_open(&in.fd, path);
    if (!problem)
        problem = stack__fs_describe_fd(&info, in.fd);
    if (job_check(job, problem, "cannot read %s", path) && in.chunk) {
        in.size = info.size;
        /* libarchive converts names to the locale's encoding, and the C locale has only ASCII. */
        stack__locale_run_in_utf8(read_archive, &in);
    }
    stack__fs_close(in.fd);
    bool ok = in.is_read;
    if (ok && !in.program)
        ok = JOB_FAIL(job, "%s has no %s at its top level", in.name, in.program_prefix);
    if (ok && !in.program_is_executable && !stack__text_has_prefix(platform, "windows_"))
        ok = JOB_FAIL(job, "%s in %s is not executable, so Terraform could not run it", in.program,
                      in.name);
    hashes->unpacked = ok ? digest_package(job, &in.sum_lines) : NULL;
    for (size_t i = 0; ok && i < in.folder_lines.count; i++)
        ok = strings_add(job, &in.sum_lines, in.folder_lines.items[i]);
    hashes->with_folders = ok ? digest_package(job, &in.sum_lines) : NULL;
    return hashes->unpacked && hashes->with_folders;
}

const char *zip_package_hash(job_context *job, const char *path, const char *type,
                             const char *platform)
{
    zip_hashes hashes;
    return zip_package_hashes(job, &hashes, path, type, platform) ? hashes.unpacked : NULL;
}
