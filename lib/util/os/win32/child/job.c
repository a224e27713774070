/* A job holds a child and all that it starts, as a process group does elsewhere. */
#include "util/os/win32/child/job.h"

#include "util/os/win32/problem.h"

enum {
    STOPPED_STATUS = 1
};

static HANDLE as_handle(intptr_t number)
{
    return (HANDLE)number; /* NOLINT(performance-no-int-to-ptr): it was one. */
}

/* While it is tied, the job ends with this process, however that ends. */
static BOOL tie(HANDLE job, bool tied)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_BREAKAWAY_OK | (tied ? JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE : 0)};
    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

int stack__win32_start_in_job(stack__native_process *child, const PROCESS_INFORMATION *made,
                              bool in_job)
{
    HANDLE job = in_job ? CreateJobObjectW(NULL, NULL) : NULL;
    bool held = !in_job || (job && tie(job, true) && AssignProcessToJobObject(job, made->hProcess));
    int problem = stack__win32_outcome(held && ResumeThread(made->hThread) != (DWORD)-1);
    CloseHandle(made->hThread);
    *child = (stack__native_process){.process = (intptr_t)made->hProcess, .group = (intptr_t)job};
    if (problem) {
        stack__native_kill(child);
        stack__native_release(child);
    }
    return problem;
}

bool stack__native_reap(const stack__native_process *child, stack__child_result *result, bool wait)
{
    DWORD status = 0, waited = WaitForSingleObject(as_handle(child->process), wait ? INFINITE : 0);
    if (waited == WAIT_TIMEOUT)
        return false;
    int problem = stack__win32_outcome(waited == WAIT_OBJECT_0 &&
                                       GetExitCodeProcess(as_handle(child->process), &status));
    result->end = problem ? STACK__CHILD_LOST : STACK__CHILD_EXITED;
    result->code = problem ? problem : (int)status;
    return true;
}

/* Ctrl-Break is no way to ask: it puts PowerShell in its debugger, and can reach Terraform. */
void stack__native_ask_to_stop(const stack__native_process *child)
{
    stack__native_kill(child);
}

bool stack__native_is_running(const stack__native_process *child)
{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts;
    if (!child->group)
        return !child->reaped;
    return QueryInformationJobObject(as_handle(child->group), JobObjectBasicAccountingInformation,
                                     &counts, sizeof counts, NULL) &&
           counts.ActiveProcesses > 0;
}

void stack__native_kill(const stack__native_process *child)
{
    if (child->group)
        TerminateJobObject(as_handle(child->group), STOPPED_STATUS);
    TerminateProcess(as_handle(child->process), STOPPED_STATUS);
}

void stack__native_release(const stack__native_process *child)
{
    if (child->group) {
        tie(as_handle(child->group), false);
        CloseHandle(as_handle(child->group));
    }
    CloseHandle(as_handle(child->process));
}

/* No child ends by one here. */
const char *stack__signal_name(int number)
{
    (void)number;
    return "a signal";
}
