/* Folders and paths, with the conventions of os/file.h. A slash divides a path on every system. */
#ifndef STACK_UTIL_OS_FOLDER_H
#define STACK_UTIL_OS_FOLDER_H

#include "util/base/buffer.h"

/* Each character that divides a path here. */
extern const char stack__path_separators[];

bool stack__path_is_absolute(const char *path);
/* What follows the last separator. */
const char *stack__path_base(const char *path);

/* Append the absolute path of something that exists. The first resolves links. The second keeps
 * those in the path and in $PWD where it can, as a shell's cd does. */
int stack__path_resolve(stack__buffer *out, const char *path);
int stack__path_as_typed(stack__buffer *out, const char *path);

/* One level; a folder that exists is fine. */
int stack__dir_make(const char *path, unsigned mode);
/* `path` ends in XXXXXX, which are replaced. It is private, except that on Windows it takes its
 * parent's permissions, which what is moved out of it will keep. */
int stack__dir_make_temporary(char *path);
/* Removes as much as it can, and follows no link. */
void stack__dir_remove(const char *path);
/* Waits until its names are on the disk, where the file system can. */
void stack__dir_sync(const char *path);

/* Close it with stack__fs_close. */
int stack__dir_open(int *fd, const char *path);
/* Appends each name but "." and "..", with a NUL after it. Each `fd` can be listed once. */
int stack__dir_list(stack__buffer *names, int fd);

/* Hears from Linux of changes in one folder. Start with STACK__NO_DIR_WATCH. */
typedef struct stack__dir_watch {
    int fd, id;
} stack__dir_watch;

#define STACK__NO_DIR_WATCH ((stack__dir_watch){-1, -1})

/* True if the system watches this folder, and has seen no change to it or its files since the last
 * call. It does not see what another machine changes, or what is changed behind a link. */
bool stack__dir_is_quiet(stack__dir_watch *watch, const char *path);
void stack__dir_watch_close(stack__dir_watch *watch);

/* Opens the regular file, or the folder, that has this name in an open folder, and follows no link.
 * Anything else there gives ENOENT. The caller keeps ".." and slashes out of the name. */
int stack__dir_open_child(int *fd, int parent, const char *name, bool folder);

#endif
