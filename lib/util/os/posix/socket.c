#include "util/os/socket.h"

#include "util/os/common/native.h"
#include "util/os/posix/extensions.h"

#include <errno.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

static ptrdiff_t outcome_of(ssize_t result)
{
    if (result > 0)
        return result;
    return result < 0 && (errno == EAGAIN || errno == EINTR) ? STACK__SOCKET_LATER
                                                             : STACK__SOCKET_OVER;
}

ptrdiff_t stack__socket_receive(int fd, void *bytes, size_t room)
{
    return outcome_of(read(fd, bytes, room));
}

ptrdiff_t stack__socket_send(int fd, const void *bytes, size_t length)
{
    return outcome_of(write(fd, bytes, length));
}

void stack__socket_close(int fd)
{
    int cause = errno;
    if (fd >= 0)
        close(fd);
    errno = cause;
}

bool stack__native_claim_port(int fd)
{
    int yes = 1;
    return setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0;
}

int stack__native_socket_problem(void)
{
    return errno;
}

int stack__native_start_sockets(void)
{
    return 0;
}

const char *stack__native_lookup_text(int result)
{
    return gai_strerror(result);
}

static bool pipe_signal_is_pending(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1;
}

void stack__socket_guard_writes(void (*work)(void *context), void *context)
{
    sigset_t only, before;
    sigemptyset(&only);
    sigaddset(&only, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &only, &before);
    bool was_pending = pipe_signal_is_pending();
    work(context);
    if (!was_pending && pipe_signal_is_pending())
        stack__posix_discard_signal(&only);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
