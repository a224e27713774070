/* Pipes cannot be waited for together with sockets, so they are looked at in turns. */
#include "util/os/clock.h"
#include "util/os/common/native.h"
#include "util/os/thread.h"
#include "util/os/win32/files/handle.h"
#include "util/os/win32/problem.h"

#include <winternl.h>

enum {
    /* Large, since a writer that has filled it waits for our next look. */
    PIPE_ROOM = 1024 * 1024,
    LONGEST_PAUSE_MS = 16,
    READER_PAUSE_MS = 250,
    WATCHER_STACK_SIZE = 64 * 1024,
    PIPE_CONNECTED = 3
};

const size_t stack__native_pipe_capacity = PIPE_ROOM;

int stack__native_pipe(int *reader, int *writer)
{
    HANDLE read_end, write_end;
    *reader = *writer = -1;
    int problem = stack__win32_outcome(CreatePipe(&read_end, &write_end, NULL, PIPE_ROOM));
    if (problem)
        return problem;
    if ((problem = stack__win32_adopt(reader, read_end))) {
        CloseHandle(write_end);
    } else if ((problem = stack__win32_adopt(writer, write_end))) {
        stack__fs_close(*reader);
        *reader = -1;
    }
    return problem;
}

/* Where looking fails, reading says why. */
static bool is_readable(int fd)
{
    DWORD waiting = 0;
    return fd >= 0 &&
           (!PeekNamedPipe(stack__win32_handle(fd), NULL, 0, NULL, &waiting, NULL) || waiting > 0);
}

void stack__native_wait_for_pipes(stack__wait_item *watches, size_t count, int64_t deadline_ms)
{
    stack__wait_item *cancel = &watches[count - 1];
    for (int pause = 1;; pause += pause < LONGEST_PAUSE_MS ? pause : 0) {
        int64_t now = stack__clock_now_ms();
        bool over = now >= deadline_ms;
        for (stack__wait_item *pipe = watches; pipe < cancel; pipe++)
            over |= pipe->ready = is_readable(pipe->fd);
        stack__wait_any(cancel, 1, over ? now : now + pause);
        if (over || cancel->ready)
            return;
    }
}

/* An empty write would tell too, but a Go reader takes one for the end. 0 if it is not a pipe. */
static ULONG output_state(void)
{
    IO_STATUS_BLOCK progress;
    FILE_PIPE_LOCAL_INFORMATION pipe = {0};
    NTSTATUS status = NtQueryInformationFile(stack__win32_handle(STACK__STDOUT), &progress, &pipe,
                                             sizeof pipe, FilePipeLocalInformation);
    return NT_SUCCESS(status) ? pipe.NamedPipeState : 0;
}

static void watch_output(void *gone)
{
    while (output_state() == PIPE_CONNECTED)
        Sleep(READER_PAUSE_MS);
    stack__event_raise(gone);
}

int stack__output_reader_fd(void)
{
    static stack__event gone = {-1, -1};
    static stack__thread *watcher;
    static bool tried;
    if (!tried && output_state() && stack__event_open(&gone))
        watcher = stack__thread_start(watch_output, &gone, WATCHER_STACK_SIZE);
    tried = true;
    return watcher ? gone.fd : -1;
}
