#include "util/os/descriptors.h"

#include "util/os/socket.h"

#include <errno.h>
#ifdef _WIN32
#include <winsock2.h>
#define HOW_TO_RAISE ""
#else
#include <sys/socket.h>
#define HOW_TO_RAISE ", or raise the limit on open files (ulimit -n)"
#endif

const char stack__descriptors_advice[] =
    "There are not enough free file descriptors. Do less at once" HOW_TO_RAISE ".";

bool stack__descriptors_exhausted(int problem)
{
    return problem == EMFILE || problem == ENFILE;
}

int stack__descriptors_check(int count)
{
    if (count == 0)
        return 0;
    int fd = stack__socket_open(AF_INET, SOCK_STREAM, 0);
    if (fd < 0)
        return stack__descriptors_exhausted(errno) ? errno : 0;
    int problem = stack__descriptors_check(count - 1);
    stack__socket_close(fd);
    return problem;
}
