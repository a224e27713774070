#include "util/os/win32/files/path.h"

#include "util/base/text.h"
#include "util/os/folder.h"
#include "util/os/win32/problem.h"
#include "util/os/win32/text.h"

#include <errno.h>
#include <string.h>

enum {
    LONGEST_PLAIN_PATH = MAX_PATH - 13 /* Of a folder, which must leave room for a short name. */
};

const char stack__path_separators[] = "/\\";

static bool has_drive(const char *path)
{
    return path[0] && strchr(STACK__LETTERS, path[0]) && path[1] == ':';
}

/* "\a" and "C:a" count too, since neither can be put after a folder. */
bool stack__path_is_absolute(const char *path)
{
    return has_drive(path) || strspn(path, stack__path_separators) > 0;
}

const char *stack__path_base(const char *path)
{
    path += has_drive(path) ? 2 : 0;
    for (const char *separator; (separator = strpbrk(path, stack__path_separators));)
        path = separator + 1;
    return path;
}

int stack__win32_full_path(stack__buffer *wide, const char *path)
{
    stack__buffer given = {0};
    int problem = *path ? stack__win32_widen(&given, path, strlen(path)) : ENOENT;
    wchar_t *room = NULL;
    DWORD size = 0, count = MAX_PATH;
    /* A result that does not fit gives the size that it needs. */
    while (!problem && count >= size) {
        room = stack__win32_wide_buffer(wide, size = count + 1);
        problem =
            room ? stack__win32_outcome((count = GetFullPathNameW(stack__win32_wide_text(&given),
                                                                  size, room, NULL)) > 0)
                 : ENOMEM;
    }
    if (!problem)
        wide->length += count * sizeof *room;
    stack__buffer_free(&given);
    return problem;
}

int stack__win32_full_text(stack__buffer *out, const char *path)
{
    stack__buffer wide = {0};
    int problem = stack__win32_full_path(&wide, path);
    if (!problem)
        problem =
            stack__win32_narrow(out, stack__win32_wide_text(&wide), wide.length / sizeof(wchar_t));
    stack__buffer_free(&wide);
    return problem;
}

int stack__win32_path(stack__buffer *wide, const char *path)
{
    stack__buffer full = {0};
    int problem = stack__win32_full_path(&full, path);
    const wchar_t *text = stack__win32_wide_text(&full), *prefix = L"";
    if (!problem && wcslen(text) > LONGEST_PLAIN_PATH) {
        if (text[0] != L'\\') {
            prefix = L"" STACK__VERBATIM;
        } else if (text[2] != L'?' && text[2] != L'.') {
            prefix = L"" STACK__VERBATIM_SHARE;
            text += 2;
        }
    }
    if (!problem && !(stack__buffer_append(wide, prefix, wcslen(prefix) * sizeof *prefix) &&
                      stack__buffer_append(wide, text, (wcslen(text) + 1) * sizeof *text)))
        problem = ENOMEM;
    stack__buffer_free(&full);
    return problem;
}

bool stack__win32_has_ending(const char *path, const char *ending)
{
    size_t length = strlen(path), size = strlen(ending);
    return length >= size && stack__text_equal_nocase(path + length - size, ending, size);
}
