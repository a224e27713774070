#include "util/os/program.h"

#include "util/os/file.h"
#include "util/os/win32/program.h"
#include "util/os/win32/text.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* What the C library parses wmain's arguments with. CommandLineToArgvW would load the shell. */
int __wgetmainargs(int *count, wchar_t ***arguments, wchar_t ***environment, int expand_wildcards,
                   int *new_mode);

enum {
    CONSOLE_BUFFER_SIZE = 1024 * 1024
};

static UINT console_code_page;

void stack__program_restore_console(void)
{
    if (console_code_page)
        SetConsoleOutputCP(console_code_page);
}

void stack__program_prepare_streams(void)
{
    for (int fd = STACK__STDIN; fd <= STACK__STDERR; fd++)
        _setmode(fd, _O_BINARY);
    /* A console garbles a character that reaches it in pieces, as unbuffered ones do. */
    if (stack__fs_is_terminal(STACK__STDOUT))
        setvbuf(stdout, NULL, _IOFBF, CONSOLE_BUFFER_SIZE);
    /* The console is shared, so a program whose output is all piped leaves it alone. */
    bool shown = stack__fs_is_terminal(STACK__STDOUT) || stack__fs_is_terminal(STACK__STDERR);
    if (shown && GetConsoleOutputCP() != CP_UTF8 && atexit(stack__program_restore_console) == 0) {
        console_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
    }
}

bool stack__program_describe_terminal(stack__terminal *terminal)
{
    HANDLE console = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD mode;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleMode(console, &mode) || !GetConsoleScreenBufferInfo(console, &screen))
        return false;
    /* The console is shared, so one that does not obey escapes already is left as it is. */
    *terminal =
        (stack__terminal){(size_t)screen.dwSize.X, mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING};
    return true;
}

/* Windows has no such limit on handles. */
void stack__program_raise_limit(void)
{
}

int stack__program_decode_arguments(int *count, char ***arguments)
{
    static stack__buffer texts;
    static char **list;
    wchar_t **wide, **environment;
    int wide_count = 0, new_mode = 0;
    if (__wgetmainargs(&wide_count, &wide, &environment, 0, &new_mode) < 0)
        return ENOMEM;
    for (int i = 0; i < wide_count; i++)
        if (stack__win32_narrow(&texts, wide[i], wcslen(wide[i]) + 1) != 0)
            return ENOMEM;
    if (!(list = calloc((size_t)wide_count + 1, sizeof *list)))
        return ENOMEM;
    for (int i = 0; i < wide_count; i++)
        list[i] = i ? list[i - 1] + strlen(list[i - 1]) + 1 : texts.data;
    *count = wide_count;
    *arguments = list;
    return 0;
}

int stack__program_flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return 0;
    /* The C library calls a closed pipe an invalid argument. */
    int problem = errno ? errno : EIO;
    return GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_PIPE ? EPIPE : problem;
}
