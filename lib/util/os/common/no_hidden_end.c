#include "util/os/common/native.h"

bool stack__native_hides_end(int fd)
{
    (void)fd;
    return false;
}
