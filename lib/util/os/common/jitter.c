#include "util/os/clock.h"
#include "util/os/random.h"

int64_t stack__random_jitter(int64_t wait)
{
    uint32_t chance;
    if (!stack__random_bytes(&chance, sizeof chance))
        chance = (uint32_t)stack__clock_now_ms();
    return wait / 2 + chance % (wait / 2 + 1);
}
