#include "util/os/win32/child/command_line.h"

#include "util/os/win32/files/path.h"
#include "util/os/win32/text.h"

#include <errno.h>
#include <string.h>

enum {
    LONGEST_LINE = 32766,
    LONGEST_BATCH_LINE = 8191
};

bool stack__win32_is_batch_file(const char *program)
{
    return stack__win32_has_ending(program, ".bat") || stack__win32_has_ending(program, ".cmd");
}

static bool any_holds(const char *const *texts, const char *characters)
{
    for (; texts && *texts; texts++)
        if (strpbrk(*texts, characters))
            return true;
    return false;
}

/* No quoting would do: a batch file has cmd.exe read its arguments again wherever it uses them. */
bool stack__win32_is_safe(const char *program, const stack__child_request *request)
{
    bool is_batch = stack__win32_is_batch_file(program);
    if (is_batch && (strchr(program, '%') || any_holds(request->arguments + 1, STACK__CMD_SYNTAX)))
        return false;
    return !(is_batch || stack__win32_has_ending(program, "\\cmd.exe")) ||
           !any_holds(request->foreign, STACK__CMD_SYNTAX "()");
}

/* As Go does: quotes only around what is empty or has one of `breaks`, and backslashes doubled
 * only before a quote. */
static void append_argument(stack__buffer *line, const char *argument, const char *breaks)
{
    const char *quote = !*argument || strpbrk(argument, breaks) ? "\"" : "";
    stack__buffer_string(line, quote);
    for (const char *at = argument; *at;) {
        size_t backslashes = strspn(at, "\\");
        char next = at[backslashes];
        stack__buffer_append(line, at, backslashes);
        if (next == '"' || (!next && *quote))
            stack__buffer_append(line, at, backslashes);
        at += backslashes;
        if (next == '"')
            stack__buffer_byte(line, '\\');
        if (next)
            stack__buffer_byte(line, *at++);
    }
    stack__buffer_string(line, quote);
}

int stack__win32_command_line(stack__buffer *wide, const char *program,
                              const char *const *arguments)
{
    stack__buffer line = {0};
    bool is_batch = stack__win32_is_batch_file(program);
    /* No AutoRun command, no !NAME!, and only the outer quotes are taken off. */
    if (is_batch)
        stack__buffer_format(&line, "cmd.exe /d /v:off /s /c \"\"%s\"", program);
    else
        append_argument(&line, arguments[0], " \t");
    while (*++arguments) {
        stack__buffer_byte(&line, ' ');
        append_argument(&line, *arguments, is_batch ? " \t()" : " \t");
    }
    stack__buffer_string(&line, is_batch ? "\"" : "");
    int problem = line.failed ? ENOMEM : stack__win32_widen(wide, line.data, line.length);
    stack__buffer_free(&line);
    return !problem &&
                   wide->length / sizeof(wchar_t) > (is_batch ? LONGEST_BATCH_LINE : LONGEST_LINE)
               ? E2BIG
               : problem;
}
