#include "util/os/environment.h"

#include "util/base/text.h"
#include "util/base/utf8.h"
#include "util/os/win32/text.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum {
    /* Of a variable and of a whole command line, in UTF-16 units with the NUL. */
    MAX_TEXT = 32767
};

const char stack__program_suffix[] = ".exe";
const bool stack__env_ignores_case = true;
const char stack__env_home_variable[] = "USERPROFILE";
const char stack__env_list_separator[] = ";";

const char *const stack__system_certificate_folder = NULL;
const char *const stack__system_certificate_files[] = {NULL};
const char stack__system_certificate_advice[] =
    " Windows fetches a public authority's certificate only when one of its own programs needs it, "
    "so opening the URL once in Edge may be enough.";

/* NULL when memory runs out. */
static const char *read_variable(const wchar_t *name)
{
    stack__buffer value = {0};
    wchar_t *room = NULL;
    DWORD size = 0, count = MAX_PATH;
    /* A value that does not fit gives the size that it needs. */
    while (count >= size && (room = stack__win32_wide_buffer(&value, size = count + 1)))
        count = GetEnvironmentVariableW(name, room, size);
    const char *text = NULL;
    if (room) {
        value.length = count * sizeof *room; /* So that it is wiped. */
        text = stack__win32_lasting_text(room, count);
    }
    stack__buffer_free(&value);
    return text;
}

const char *stack__env_get(const char *name)
{
    stack__buffer wide = {0};
    const char *value = stack__win32_widen(&wide, name, strlen(name))
                            ? NULL
                            : read_variable(stack__win32_wide_text(&wide));
    stack__buffer_free(&wide);
    /* What could not be read must not pass for unset, which would bring in a default. */
    return !value ? STACK__UTF8_REPLACEMENT : stack__text_is_blank(value) ? NULL : value;
}

static const char **list_variables(const wchar_t *block)
{
    size_t count = 0;
    for (const wchar_t *at = block; *at; at += wcslen(at) + 1)
        count++;
    const char **list = calloc(count + 1, sizeof *list);
    for (size_t i = 0; list && i < count; i++, block += wcslen(block) + 1) {
        if (!(list[i] = stack__win32_lasting_text(block, wcslen(block)))) {
            free(list);
            list = NULL;
        }
    }
    return list;
}

const char *const *stack__env_all(void)
{
    static SRWLOCK lock = SRWLOCK_INIT;
    static const char **list;
    AcquireSRWLockExclusive(&lock);
    wchar_t *block = list ? NULL : GetEnvironmentStringsW();
    if (block) {
        list = list_variables(block);
        FreeEnvironmentStringsW(block);
    }
    const char *const *result = list;
    ReleaseSRWLockExclusive(&lock);
    return result;
}

void stack__env_withhold(const char *name)
{
    if (!GetEnvironmentVariableA(name, NULL, 0))
        return;
    stack__env_all(); /* It keeps its first list. */
    /* The C library has a copy of its own. */
    _putenv_s(name, "");
    SetEnvironmentVariableA(name, NULL);
}

size_t stack__env_string_limit(void)
{
    return MAX_TEXT - 1;
}

long stack__process_id(void)
{
    return (long)GetCurrentProcessId();
}

const char *stack__env_temporary_folder(void)
{
    wchar_t path[MAX_PATH + 2];
    DWORD count = GetTempPathW(STACK__COUNT(path), path);
    /* Without the backslash that ends it. */
    const char *text =
        count && count < STACK__COUNT(path) ? stack__win32_lasting_text(path, count - 1) : NULL;
    return text ? text : ".";
}

bool stack__env_settings_folder(stack__buffer *path)
{
    const char *chosen = stack__env_get("APPDATA"),
               *home = stack__env_get(stack__env_home_variable);
    if (chosen)
        stack__buffer_string(path, chosen);
    else if (home)
        stack__buffer_format(path, "%s\\AppData\\Roaming", home);
    return chosen || home;
}
