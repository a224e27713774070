#include "util/net/retry.h"

#include "util/os/clock.h"
#include "util/os/random.h"

#include <stdio.h>

enum {
    FIRST_WAIT_MS = 500,
    LONGEST_WAIT_MS = 8000
};

static int64_t backoff_ms(int retries_so_far)
{
    int64_t wait = FIRST_WAIT_MS;
    while (retries_so_far-- > 0 && wait < LONGEST_WAIT_MS)
        wait *= 2;
    return stack__random_jitter(wait);
}

void stack__retry_run(stack__retry *retry)
{
    for (int retries = 0; !stack__cancel_is_requested(retry->cancel_fd); retries++) {
        int64_t retry_after_ms = 0;
        if (!retry->attempt(retry->context, &retry_after_ms))
            return;
        if (retries == retry->max_retries) {
            if (retries > 0)
                snprintf(retry->gave_up, sizeof retry->gave_up, " Gave up after %d attempts.",
                         retries + 1);
            return;
        }
        int64_t wait = backoff_ms(retries);
        if (wait < retry_after_ms)
            wait = retry_after_ms;
        retry->out_of_time = stack__clock_now_ms() + wait >= retry->deadline_ms;
        if (retry->out_of_time)
            return;
        char plan[80];
        snprintf(plan, sizeof plan, "Retrying in %d ms (attempt %d of %d).", (int)wait, retries + 2,
                 (int)retry->max_retries + 1);
        retry->announce(retry->context, plan);
        stack__wait_readable(retry->cancel_fd, wait);
    }
    retry->cancelled = true;
}
