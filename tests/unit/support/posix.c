#include "support/system.h"

#include <fcntl.h>
#include <iconv.h>
#include <limits.h>
#include <netinet/in.h>
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some headers have it. */

const bool test_on_windows = false;

bool test_under_wine(void)
{
    return false;
}

const char *test_start(const char *name)
{
    static char program[PATH_MAX];
    /* Check's default of 4 s is too short under sanitizers on a busy machine. */
    setenv("CK_DEFAULT_TIMEOUT", "120", 0);
    return realpath(name, program) ? program : name;
}

void test_set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

void test_clear_variables(void)
{
    static char *no_variables[1];
    environ = no_variables;
}

bool test_change_directory(const char *path)
{
    return chdir(path) == 0;
}

uintptr_t test_thread_id(void)
{
    return (uintptr_t)pthread_self();
}

bool test_spawn(char *const *arguments)
{
    pid_t child;
    return posix_spawn(&child, arguments[0], NULL, NULL, arguments, environ) == 0;
}

bool test_open_pair(int ends[2])
{
    return pipe(ends) == 0;
}

int test_connect(unsigned port)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) == 0)
        return fd;
    close(fd);
    return -1;
}

bool test_is_inheritable(int fd)
{
    int flags = fcntl(fd, F_GETFD);
    return flags >= 0 && !(flags & FD_CLOEXEC);
}

size_t test_list_sockets(test_socket *found, size_t room)
{
    size_t count = 0;
    for (int fd = 3; fd < 64 && count < room; fd++) {
        struct sockaddr_in own = {0}, peer = {0};
        if (getsockname(fd, (struct sockaddr *)&own, &(socklen_t){sizeof own}) != 0 ||
            own.sin_family != AF_INET)
            continue;
        getpeername(fd, (struct sockaddr *)&peer, &(socklen_t){sizeof peer});
        found[count++] = (test_socket){fd, ntohs(own.sin_port), ntohs(peer.sin_port)};
    }
    return count;
}

bool test_encode(stack__buffer *out, const char *encoding, const uint32_t *codes, size_t count)
{
    char converted[512], *from = (char *)codes, *to = converted;
    size_t unread = count * sizeof *codes, room = sizeof converted;
    iconv_t converter = iconv_open(encoding, "WCHAR_T");
    bool done = iconv(converter, &from, &unread, &to, &room) == 0;
    iconv_close(converter);
    return done && stack__buffer_append(out, converted, sizeof converted - room);
}
