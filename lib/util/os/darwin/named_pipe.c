#include "util/os/common/native.h"

#include <fcntl.h>
#include <sys/stat.h>

/* poll never says that a named pipe's last writer has closed it. Opening /dev/fd/N copies a
 * descriptor as it is, so that may block in spite of how it was opened. */
bool stack__native_hides_end(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode) && (fcntl(fd, F_GETFL) & O_NONBLOCK);
}
