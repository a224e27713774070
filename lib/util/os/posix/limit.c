/* The soft limit on descriptors. */
#include "util/os/posix/extensions.h"
#include "util/os/program.h"

/* Written before any thread starts. */
static struct rlimit original;
static bool is_raised;

void stack__program_raise_limit(void)
{
    if (is_raised || getrlimit(RLIMIT_NOFILE, &original) != 0)
        return;
    struct rlimit raised = {stack__posix_most_descriptors, original.rlim_max};
    if (raised.rlim_cur > raised.rlim_max)
        raised.rlim_cur = raised.rlim_max;
    is_raised = raised.rlim_cur > original.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0;
}

void stack__posix_restore_limit(void)
{
    if (is_raised)
        setrlimit(RLIMIT_NOFILE, &original);
}
