/* Files and folders. A file is replaced in one step, so that no reader sees half of it. */
#ifndef STACK_STACKCTL_COMMON_FILES_H
#define STACK_STACKCTL_COMMON_FILES_H

#include "stackctl/common/strings.h"
#include "util/os/file.h"
#include "util/os/folder.h"

/* Takes one piece of a file; false stops the reading. */
typedef bool byte_sink(job_context *job, void *context, const void *bytes, size_t length);

bool is_path_separator(char c);

bool folder_exists(const char *path);
const char *parent_folder(job_context *job, const char *path);

/* The path with its links resolved; it must exist. */
const char *real_path(job_context *job, const char *path);

/* Reads up to `*length` bytes from a file's start, and sets that to their number. Returns 0 or an
 * errno value. */
int file_read_head(const char *path, char *bytes, size_t *length);

/* Only for regular files. */
bool file_stream(job_context *job, const char *path, byte_sink *sink, void *context);

/* `mode` is narrowed by the umask. */
bool file_write(job_context *job, const char *path, stack__text text, unsigned mode);
bool file_write_string(job_context *job, const char *path, const char *text);
bool file_copy(job_context *job, const char *to, const char *from, unsigned mode);

/* Renames, and waits until the new name is on the disk. */
bool file_move(job_context *job, const char *to, const char *from);

/* Waits up to `seconds` for other processes. Returns a descriptor whose closing unlocks, or -1. */
int file_lock(job_context *job, const char *path, unsigned mode, unsigned seconds);

/* With its parents; one that exists is fine. */
bool folder_make(job_context *job, const char *path, unsigned mode);

/* A new private folder inside `parent`, with a hidden name. */
const char *folder_make_temporary(job_context *job, const char *parent);

/* Sorted names, without "." and "..". The second takes one that is open. */
bool folder_list(job_context *job, string_list *names, const char *path);
bool folder_list_fd(job_context *job, string_list *names, int fd, const char *path);

#endif
