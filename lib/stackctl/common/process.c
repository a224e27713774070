#include "stackctl/common/process.h"

#include "util/os/environment.h"

#include <errno.h>

enum {
    STDERR_KEPT = 64 * 1024
};

bool process_run(job_context *job, process_call *process)
{
    const char *name = process->arguments[0];
    stack__child_result result;
    stack__child_run(&result,
                     &(stack__child_request){.arguments = process->arguments,
                                             .environment = stack__env_all(),
                                             .input = process->input,
                                             .attended = true,
                                             .timeout_ms = (int64_t)process->seconds * 1000,
                                             .cancel_fd = -1,
                                             .stdout_limit = process->output_limit,
                                             .stderr_kept = STDERR_KEPT});
    if (result.out.too_large)
        stack__buffer_free(&result.out);
    process->succeeded = result.end == STACK__CHILD_EXITED && result.code == 0;
    process->signal = result.end == STACK__CHILD_SIGNALLED ? result.code : 0;
    process->output = job_take(job, &result.out);
    process->errors = job_trim(job, job_take(job, &result.err).data);

    if (result.end == STACK__CHILD_EXITED || result.end == STACK__CHILD_SIGNALLED)
        return !job->arena.failed;
    if (result.end == STACK__CHILD_FLOODED)
        return JOB_FAIL(job, "%s printed more than %zu bytes", name, process->output_limit);
    if (result.end == STACK__CHILD_TIMED_OUT)
        return JOB_FAIL(job, "%s did not finish within %u s", name, process->seconds);
    if (result.code == ENOENT && process->if_missing)
        return JOB_FAIL(job, "%s", process->if_missing);
    if (*result.reason)
        return JOB_FAIL(job, "cannot run %s: %s", name, result.reason);
    return job_check(job, result.code, "cannot run %s", name);
}
