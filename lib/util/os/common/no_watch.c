/* Where no folder is watched, callers look at its files each time. */
#include "util/os/folder.h"

bool stack__dir_is_quiet(stack__dir_watch *watch, const char *path)
{
    (void)watch, (void)path;
    return false;
}

void stack__dir_watch_close(stack__dir_watch *watch)
{
    *watch = STACK__NO_DIR_WATCH;
}
