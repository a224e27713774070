/* A console sends its events to every program that shares it, so there is nothing to pass on. */
#include "util/os/common/native.h"
#include "util/os/signals.h"

#include <stdatomic.h>
#include <windows.h>

static atomic_bool is_running;

/* The newest handler is asked first. When the console closes, the process ends as soon as this
 * returns, so the main thread is left the few seconds that Windows allows. */
static BOOL WINAPI leave_to_program(DWORD event)
{
    if (!is_running)
        return FALSE;
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void stack__child_run_in_place(stack__child_result *result, const char *const *arguments,
                               const char *const *environment)
{
    const stack__child_request request = {arguments, .environment = environment, .attended = true,
                                          .in_our_place = true};
    stack__native_process program;
    *result = (stack__child_result){.end = STACK__CHILD_NOT_STARTED};
    SetConsoleCtrlHandler(leave_to_program, TRUE);
    is_running = true;
    if (stack__signals_stopping()) {
        result->end = STACK__CHILD_CANCELLED;
    } else if (stack__native_spawn(&program, result, &request, (int[]){-1, -1, -1})) {
        stack__native_reap(&program, result, true);
        stack__native_release(&program);
    }
    is_running = false;
}
