#include "util/os/random.h"

#include <windows.h>
/* After windows.h, whose types it uses. */
#include <bcrypt.h>

bool stack__random_bytes(void *bytes, size_t count)
{
    return BCRYPT_SUCCESS(
        BCryptGenRandom(NULL, bytes, (ULONG)count, BCRYPT_USE_SYSTEM_PREFERRED_RNG));
}
