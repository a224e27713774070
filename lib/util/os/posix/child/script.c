#include "util/os/posix/child/script.h"

#include "util/base/text.h"
#include "util/os/file.h"
#include "util/os/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_LINE = 512, /* No system reads more of a #! line. */
    MAX_QUOTED = 120
};

typedef struct first_line {
    char text[MAX_LINE + 1];
    const char *interpreter, *argument; /* Both are "" unless it starts with #!. */
    bool ends_in_cr;
} first_line;

static bool read_first_line(first_line *line, int directory, const char *path)
{
    *line = (first_line){.interpreter = "", .argument = ""};
    int fd = openat(directory, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t count = fd < 0 ? -1 : pread(fd, line->text, MAX_LINE, 0);
    stack__fs_close(fd);
    if (!stack__text_has_prefix(line->text, "#!"))
        return count >= 0;
    line->text[strcspn(line->text, "\n")] = '\0';
    line->ends_in_cr = stack__text_has_suffix(line->text, "\r");
    char *name = line->text + 2 + strspn(line->text + 2, " \t"), *end = name + strcspn(name, " \t");
    line->interpreter = name;
    line->argument = end + strspn(end, " \t");
    *end = '\0';
    return true;
}

/* Some interpreters do not mind a CR after an option, and neither does `env -S`. */
static bool minds_cr(const first_line *line)
{
    const char *name = stack__path_base(line->interpreter);
    if (!*line->argument)
        return true;
    if (strcmp(name, "env") == 0)
        return *line->argument != '-';
    return stack__words_have("sh bash dash ksh zsh", name, strlen(name));
}

bool stack__script_has_bad_line_end(stack__child_result *result, int directory, const char *path)
{
    first_line line;
    if (!read_first_line(&line, directory, path) || !line.ends_in_cr || !minds_cr(&line))
        return false;
    snprintf(result->reason, sizeof result->reason,
             "its #! line ends in CR LF, as on Windows; save the file with LF line ends");
    return true;
}

void stack__script_explain(stack__child_result *result, int problem, int directory,
                           const char *path)
{
    first_line line;
    if (problem == ENOEXEC)
        snprintf(result->reason, sizeof result->reason,
                 "it is not a program for this system; a script needs a #! line at its very start, "
                 "with no byte-order mark before it");
    if (problem != ENOENT || !read_first_line(&line, directory, path))
        return;
    if (!*line.interpreter)
        snprintf(result->reason, sizeof result->reason,
                 "the file is there, but its loader is not; use one that is built for this system");
    else if (!stack__text_has_control(line.interpreter))
        snprintf(result->reason, sizeof result->reason,
                 "its #! line names the interpreter %.*s, which is missing; install that, or "
                 "change the line",
                 (int)stack__text_length_within(line.interpreter, MAX_QUOTED), line.interpreter);
}
