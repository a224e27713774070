/* Reads a zip as Terraform does. libarchive gives a name only after it has converted it, in ways
 * that depend on the system, whereas a package's hash is over the bytes that are stored. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_ZIP_H
#define STACK_STACKCTL_COMMON_PACKAGE_ZIP_H

#include "stackctl/common/files.h"

typedef struct zip_reader {
    const char *name; /* For messages. */
    int fd;
    int64_t start;     /* Of the zip in its file; its offsets count from there. */
    int64_t next, end; /* The part of the central directory that is still to be read. */
    int64_t unpacked;  /* Bytes so far. */
} zip_reader;

typedef struct zip_entry {
    const char *name; /* As stored, so in any encoding. */
    stack__fs_kind kind;
    bool executable;
    bool deflated;
    uint32_t crc;
    int64_t offset, packed_size, size;
} zip_entry;

/* Close it even if this fails. */
bool zip_open(job_context *job, zip_reader *zip, const char *path);
void zip_close(const zip_reader *zip);

bool zip_has_more(const zip_reader *zip);
bool zip_next(job_context *job, zip_reader *zip, zip_entry *entry);
/* Gives the entry's contents to `sink`, and fails if they are not what the zip says. */
bool zip_stream(job_context *job, zip_reader *zip, const zip_entry *entry, byte_sink *sink,
                void *context);

#endif
