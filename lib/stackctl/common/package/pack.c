#include "stackctl/common/package/pack.h"

#include "stackctl/common/files.h"

#include <archive.h>
#include <archive_entry.h>

/* libarchive gets at files through callbacks: on Windows it takes neither our paths nor our
 * descriptors. */
typedef struct writer {
    job_context *job;
    int fd;
    struct archive *archive;
    const char *path;
    int64_t entry_size; /* Bytes given so far for the current entry. */
} writer;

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
