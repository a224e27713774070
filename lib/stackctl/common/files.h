/* Files and folders. A file is replaced in one step, so that no reader sees half of it. */
#ifndef STACK_STACKCTL_COMMON_FILES_H
#define STACK_STACKCTL_COMMON_FILES_H

#include "stackctl/common/strings.h"
#include "util/os/file.h"
#include "util/os/folder.h"

/* Takes one piece of a file; false stops the reading. */
typedef bool stack__sink(stack__job *job, void *context, const void *bytes, size_t length);

bool stack__is_separator(char c);

bool stack__is_folder(const char *path);
const char *stack__parent_folder(stack__job *job, const char *path);

/* The path with its links resolved; it must exist. */
const char *stack__real_path(stack__job *job, const char *path);

/* Reads up to `*length` bytes from a file's start, and sets that to their number. Returns 0 or an
 * errno value. */
int stack__file_read_head(const char *path, char *bytes, size_t *length);

/* Only for regular files. */
bool stack__file_stream(stack__job *job, const char *path, stack__sink *sink, void *context);

/* `mode` is narrowed by the umask. */
bool stack__file_write(stack__job *job, const char *path, stack__text text, unsigned mode);
bool stack__file_write_string(stack__job *job, const char *path, const char *text);
bool stack__file_copy(stack__job *job, const char *to, const char *from, unsigned mode);

/* Renames, and waits until the new name is on the disk. */
bool stack__file_move(stack__job *job, const char *to, const char *from);

/* Waits up to `seconds` for other processes. Returns a descriptor whose closing unlocks, or -1. */
int stack__file_lock(stack__job *job, const char *path, unsigned mode, unsigned seconds);

/* With its parents; one that exists is fine. */
bool stack__folder_make(stack__job *job, const char *path, unsigned mode);

/* A new private folder inside `parent`, with a hidden name. */
const char *stack__folder_make_temporary(stack__job *job, const char *parent);

/* Sorted names, without "." and "..". The second takes one that is open. */
bool stack__folder_list(stack__job *job, stack__strings *names, const char *path);
bool stack__folder_list_fd(stack__job *job, stack__strings *names, int fd, const char *path);

#endif
