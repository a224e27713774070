/* poll as on macOS, where a named pipe is ready only while it holds bytes. */
#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
    for (int waited_ms = 0;; waited_ms++) {
        int ready = (int)syscall(SYS_ppoll, fds, count, &(struct timespec){0}, NULL, 0);
        for (nfds_t i = 0; ready > 0 && i < count; i++) {
            struct stat status;
            if (fds[i].revents == POLLHUP && fstat(fds[i].fd, &status) == 0 &&
                S_ISFIFO(status.st_mode)) {
                fds[i].revents = 0;
                ready--;
            }
        }
        if (ready != 0 || waited_ms == timeout_ms)
            return ready;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}
