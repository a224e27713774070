/* Console events stand for signals. Windows runs their handler on a thread of its own. */
#include "util/os/signals.h"

#include "util/os/common/crash.h"
#include "util/os/file.h"
#include "util/os/win32/program.h"

#include <signal.h>
#include <stdatomic.h>
#include <windows.h>

static SRWLOCK lock = SRWLOCK_INIT;
static stack__signal_plan plan; /* Its `stop` is NULL while there is none. */
static SRWLOCK deferring = SRWLOCK_INIT;
static atomic_bool stopping, interrupted;
static LPTOP_LEVEL_EXCEPTION_FILTER previous_filter;
static void (*previous_abort)(int number);

static void end_now(UINT status)
{
    stack__program_restore_console();
    TerminateProcess(GetCurrentProcess(), status);
}

static BOOL WINAPI on_console_event(DWORD event)
{
    bool is_interrupt = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    if (is_interrupt) {
        interrupted = true;
        AcquireSRWLockShared(&deferring);
        ReleaseSRWLockShared(&deferring);
    }
    AcquireSRWLockExclusive(&lock);
    stack__signal_plan now = plan;
    bool stops = now.stop && (!is_interrupt || now.interrupt_stops);
    if (stops) {
        stopping = true;
        stack__event_raise(now.stop);
    }
    ReleaseSRWLockExclusive(&lock);

    if (!now.stop) {
        stack__program_restore_console();
        return FALSE;
    }
    /* When its console closes, the process is ended as soon as this returns, or in 5 s. */
    if (stops && (now.grace_ms || !is_interrupt)) {
        Sleep(now.grace_ms ? now.grace_ms : INFINITE);
        end_now((UINT)now.late_status);
    }
    return TRUE;
}

static void handle_console_events(void)
{
    static atomic_bool handled;
    if (!atomic_exchange(&handled, true))
        SetConsoleCtrlHandler(on_console_event, TRUE);
}

static void print_crash_notice(const char *cause)
{
    stack__crash_line line;
    /* NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): abort() calls this like a function. */
    stack__crash_describe(&line, &plan, cause);
    stack__fs_write(STACK__STDERR, line.text, line.length);
    Sleep(STACK__CRASH_PAUSE_MS);
    /* NOLINTEND(bugprone-signal-handler,cert-sig30-c) */
}

/* NULL for one that C has no signal for. */
static const char *signal_of(DWORD code)
{
    switch (code) {
    case EXCEPTION_ACCESS_VIOLATION:
        return "SIGSEGV";
    case EXCEPTION_STACK_OVERFLOW:
        return "SIGSEGV (a stack overflow)";
    case EXCEPTION_ILLEGAL_INSTRUCTION:
    case EXCEPTION_PRIV_INSTRUCTION:
        return "SIGILL";
    case EXCEPTION_INT_DIVIDE_BY_ZERO:
    case EXCEPTION_INT_OVERFLOW:
        return "SIGFPE";
    default:
        return NULL;
    }
}

static void print_exception(DWORD code)
{
    char number[] = "exception 0x00000000";
    for (size_t i = 0; i < 8; i++)
        number[sizeof number - 2 - i] = "0123456789ABCDEF"[code >> (4 * i) & 15];
    print_crash_notice(signal_of(code) ? signal_of(code) : number);
}

static LONG WINAPI on_crash(EXCEPTION_POINTERS *exception)
{
    /* The C++ run time has a filter here, which turns what was thrown into abort(). */
    LONG verdict = previous_filter ? previous_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
    if (verdict == EXCEPTION_CONTINUE_EXECUTION)
        return verdict;
    print_exception(exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

static void on_abort(int number)
{
    (void)number;
    print_crash_notice("SIGABRT");
}

/* Stands in for the system's last handler, which leaves the console changed, and under Wine ends
 * the process with status 0. */
static BOOL WINAPI end_as_interrupted(DWORD event)
{
    (void)event;
    end_now(STATUS_CONTROL_C_EXIT);
    return TRUE;
}

void stack__signals_prepare_program(void)
{
    /* The oldest handler is asked last. Windows has no signal for a closed pipe. */
    SetConsoleCtrlHandler(end_as_interrupted, TRUE);
}

void stack__signals_catch(const stack__signal_plan *wanted)
{
    AcquireSRWLockExclusive(&lock);
    plan = *wanted;
    stopping = false;
    ReleaseSRWLockExclusive(&lock);
    handle_console_events();
    if (!plan.crash_notice)
        return;
    stack__crash_prepare();
    previous_filter = SetUnhandledExceptionFilter(on_crash);
    previous_abort = signal(SIGABRT, on_abort);
    if (previous_abort != SIG_DFL)
        signal(SIGABRT, previous_abort);
}

void stack__signals_restore(void)
{
    if (plan.crash_notice) {
        SetUnhandledExceptionFilter(previous_filter);
        signal(SIGABRT, previous_abort);
    }
    AcquireSRWLockExclusive(&lock);
    plan = (stack__signal_plan){0};
    ReleaseSRWLockExclusive(&lock);
}

bool stack__signals_stopping(void)
{
    return stopping;
}

void stack__signals_defer_interrupt(void (*work)(void *context), void *context)
{
    handle_console_events();
    AcquireSRWLockExclusive(&deferring);
    work(context);
    ReleaseSRWLockExclusive(&deferring);
    /* The handler's thread would race with what the caller does next. */
    if (interrupted && !plan.stop)
        end_now(STATUS_CONTROL_C_EXIT);
    if (interrupted && plan.interrupt_stops)
        stack__wait_readable(plan.stop->fd, STACK__FOREVER);
}
