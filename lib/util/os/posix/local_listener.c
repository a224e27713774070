#include "util/base/utf8.h"
#include "util/os/listener.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

const char stack__local_listener_failure[] =
    "set TMPDIR to a writable folder with a short path; making a socket failed";

static const char socket_name[] = "/socket";

/* The path travels in a line of fields divided by "|", or in JSON, and -debug's reader may be in
 * another working directory. */
static bool can_announce(const char *folder)
{
    return folder[0] == '/' && !strpbrk(folder, "|\r\n") &&
           stack__utf8_valid(folder, strlen(folder));
}

static void remove_files(stack__local_listener listener)
{
    char *path = listener.address;
    unlink(path);
    path[strlen(path) - strlen(socket_name)] = '\0';
    rmdir(path);
}

static bool listen_in(stack__local_listener *listener, const char *folder)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    _Static_assert(sizeof address.sun_path <= sizeof listener->address, "an address must fit");
    char *path = address.sun_path;
    size_t room = sizeof address.sun_path - strlen(socket_name);
    size_t length = (size_t)snprintf(path, room, "%s/plugin-XXXXXX", folder);
    if (length >= room || !mkdtemp(path))
        return false;
    memcpy(path + length, socket_name, sizeof socket_name);
    memcpy(listener->address, path, sizeof address.sun_path);

    int fd = stack__socket_open(AF_UNIX, SOCK_STREAM, 0);
    if (fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
        chmod(path, S_IRUSR | S_IWUSR) == 0 && listen(fd, SOMAXCONN) == 0) {
        listener->fd = fd;
        return true;
    }
    int cause = errno;
    stack__socket_close(fd);
    remove_files(*listener);
    errno = cause;
    return false;
}

bool stack__local_listener_open(stack__local_listener *listener)
{
    const char *folders[] = {getenv("PLUGIN_UNIX_SOCKET_DIR"), getenv("TMPDIR"), "/tmp",
                             "/var/tmp"};
    *listener = (stack__local_listener){.fd = -1, .network = "unix"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders && listener->fd < 0; i++) {
        if (!folders[i] || !*folders[i])
            continue;
        char *resolved = folders[i][0] == '/' ? NULL : realpath(folders[i], NULL);
        const char *folder = resolved ? resolved : folders[i];
        if (can_announce(folder))
            listen_in(listener, folder);
        free(resolved);
    }
    return listener->fd >= 0;
}

void stack__local_listener_remove(const stack__local_listener *listener)
{
    if (listener->fd >= 0)
        remove_files(*listener);
}

void stack__local_listener_close(stack__local_listener *listener)
{
    stack__local_listener_remove(listener);
    stack__socket_close(listener->fd);
    listener->fd = -1;
}
