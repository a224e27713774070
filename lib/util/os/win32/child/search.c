#include "util/os/win32/child/search.h"

#include "util/base/text.h"
#include "util/os/environment.h"
#include "util/os/folder.h"
#include "util/os/win32/files/path.h"
#include "util/os/win32/text.h"

#include <errno.h>
#include <string.h>
#include <windows.h>

static const char *variable(const stack__child_request *request, const char *name,
                            const char *fallback)
{
    size_t length = strlen(name);
    const char *value = request->environment ? NULL : stack__env_get(name);
    for (const char *const *each = request->environment; each && *each && !value; each++)
        if (stack__text_equal_nocase(*each, name, length) && (*each)[length] == '=')
            value = *each + length + 1;
    return value && *value ? value : fallback;
}

/* By its attributes, since the aliases of apps from the Store cannot be opened. */
static bool is_file(const stack__buffer *path)
{
    stack__buffer wide = {0};
    bool found = !path->failed && stack__win32_path(&wide, path->data) == 0 &&
                 !(GetFileAttributesW(stack__win32_wide_text(&wide)) & FILE_ATTRIBUTE_DIRECTORY);
    stack__buffer_free(&wide);
    return found;
}

static bool find_in(stack__buffer *path, const stack__child_request *request, const char *folder)
{
    const char *name = request->arguments[0];
    stack__buffer_truncate(path, 0);
    if (request->directory && !stack__path_is_absolute(*folder ? folder : name))
        stack__buffer_format(path, "%s\\", request->directory);
    stack__buffer_format(path, "%s%s%s", folder, *folder ? "\\" : "", name);
    if (strchr(stack__path_base(name), '.') && is_file(path))
        return true;
    size_t stem = path->length;
    for (const char *at = variable(request, "PATHEXT", ".COM;.EXE;.BAT;.CMD");
         *(at += strspn(at, ";")); at += strcspn(at, ";")) {
        stack__buffer_truncate(path, stem);
        stack__buffer_format(path, "%s%.*s", *at == '.' ? "" : ".", (int)strcspn(at, ";"), at);
        if (is_file(path))
            return true;
    }
    return false;
}

/* Quotes keep a semicolon in a folder's name. Returns what is left of the list. */
static const char *take_folder(stack__buffer *folder, const char *list)
{
    stack__buffer_truncate(folder, 0);
    for (bool quoted = false; *list && (quoted || *list != ';'); list++) {
        if (*list == '"')
            quoted = !quoted;
        else
            stack__buffer_byte(folder, *list);
    }
    return list + (*list != '\0');
}

int stack__win32_find_program(stack__buffer *found, const stack__child_request *request)
{
    stack__buffer path = {0}, folder = {0};
    bool is_path = strpbrk(request->arguments[0], "/\\:");
    bool exists = is_path && find_in(&path, request, "");
    for (const char *list = is_path ? "" : variable(request, "PATH", ""); *list && !exists;) {
        list = take_folder(&folder, list);
        exists = folder.length && !folder.failed && find_in(&path, request, folder.data);
    }
    /* This also drops the dots and spaces at its end, which could hide that it is a batch file. */
    int problem = path.failed || folder.failed ? ENOMEM
                  : exists                     ? stack__win32_full_text(found, path.data)
                                               : ENOENT;
    stack__buffer_free(&path);
    stack__buffer_free(&folder);
    return problem;
}
