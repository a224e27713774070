/* Waiting until an object is ready. */
#include "plugin/engine/run.h"
#include "plugin/engine/time/deadline.h"
#include "util/os/clock.h"
#include "util/os/random.h"

enum {
    FIRST_PAUSE_MS = 100,
    LONGEST_PAUSE_MS = 10 * 1000,
    MINUTES_WITHOUT_TIMEOUT = 20
};

bool stack_tf_wait(stack_tf_call *call, stack_tf_probe *ready, void *context, const char *what)
{
    what = what ? what : "the object";
    if (!ready)
        stack__diagnose_bug(call, "stack_tf_wait was given no function that looks at %s.", what);
    int64_t give_up_ms = stack__clock_now_ms() + INT64_C(60000) * MINUTES_WITHOUT_TIMEOUT;
    for (unsigned pause = FIRST_PAUSE_MS; !stack_tf_failed(call);
         pause = pause < LONGEST_PAUSE_MS / 2 ? pause * 2 : LONGEST_PAUSE_MS) {
        bool is_ready = stack__run_probe(call, ready, context);
        if (stack_tf_failed(call)) {
            stack__diagnose_timeout(call, what);
        } else if (is_ready) {
            return true;
        } else if (!call->deadline && stack__clock_now_ms() >= give_up_ms) {
            stack_tf_error(call, NULL, "Timed out",
                           "%s gave up after %d minutes of waiting for %s. Try again later.",
                           call->entity->name, MINUTES_WITHOUT_TIMEOUT, what);
        } else {
            unsigned spread = (unsigned)stack__random_jitter(pause);
            stack_tf_log(call, STACK_TF_LOG_DEBUG, "Waiting %u ms for %s", spread, what);
            if (stack_tf_cancelled(call, spread) && !stack__diagnose_timeout(call, what))
                stack_tf_error(call, NULL, "Interrupted",
                               "%s was cancelled while waiting for %s. Run the command again to "
                               "finish.",
                               call->entity->name, what);
        }
    }
    return false;
}
