#include "stackctl/cli/stop.h"

#include "stackctl/cli/cli.h"
#include "util/os/signals.h"

#include <stdio.h>

/* Without these limits, a write to a pipe that nobody reads would outlast any signal. */
enum {
    CLIENT_GRACE_MS = 750,
    SERVER_GRACE_MS = 10000
};

static int catch_signals(unsigned grace_ms, bool runs_program)
{
    static stack__event stop = {-1, -1};
    if (stop.fd < 0 && stack__event_open(&stop))
        stack__signals_catch(&(stack__signal_plan){.stop = &stop,
                                                   .interrupt_stops = true,
                                                   .hangup_stops = runs_program,
                                                   .keeps_ignoring = runs_program,
                                                   .grace_ms = grace_ms,
                                                   .late_status = CLI_INTERRUPTED});
    return stop.fd;
}

int cli_cancel_fd(void)
{
    return catch_signals(CLIENT_GRACE_MS, false);
}

void cli_allow_for_clearing_up(void)
{
    catch_signals(SERVER_GRACE_MS, true);
}

void cli_serve_until_stopped(const char *url)
{
    int stop = catch_signals(SERVER_GRACE_MS, false);
    puts(url);
    if (fflush(stdout) == 0)
        stack__wait_readable(stop, STACK__FOREVER);
}
