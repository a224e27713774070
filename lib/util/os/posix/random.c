#include "util/os/random.h"

/* Systems differ on which of these declares getentropy. */
#include <sys/random.h>
#include <unistd.h>

bool stack__random_bytes(void *bytes, size_t count)
{
    return getentropy(bytes, count) == 0;
}
