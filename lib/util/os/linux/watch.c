#include "util/os/file.h"
#include "util/os/folder.h"

#include <limits.h>
#include <sys/inotify.h>
#include <unistd.h>

bool stack__dir_is_quiet(stack__dir_watch *watch, const char *path)
{
    int before = watch->id;
    if (watch->fd < 0)
        watch->fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    /* This gives the same id for as long as the path names the same folder. */
    watch->id =
        inotify_add_watch(watch->fd, path, IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MODIFY | IN_MOVE);
    bool quiet = watch->id >= 0 && watch->id == before;
    for (char events[PATH_MAX]; watch->fd >= 0 && read(watch->fd, events, sizeof events) > 0;)
        quiet = false;
    return quiet;
}

void stack__dir_watch_close(stack__dir_watch *watch)
{
    stack__fs_close(watch->fd);
    *watch = STACK__NO_DIR_WATCH;
}
