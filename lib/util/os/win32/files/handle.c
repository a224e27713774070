/* Descriptors are the C library's, because libmicrohttpd and libarchive take them. */
#include "util/os/win32/files/handle.h"

#include "util/os/win32/files/access.h"
#include "util/os/win32/files/path.h"
#include "util/os/win32/problem.h"
#include "util/os/win32/text.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <winternl.h>

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    /* A scanner, or a replacement that is under way, keeps a file to itself for a moment. */
    OPEN_ATTEMPTS = 25,
    OPEN_PAUSE_MS = 20,
    LONGEST_NAME = 255
};

HANDLE stack__win32_handle(int fd)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library returns it as a number. */
    return (HANDLE)(fd < 0 ? -1 : _get_osfhandle(fd));
}

int stack__win32_adopt(int *fd, HANDLE handle)
{
    if ((*fd = _open_osfhandle((intptr_t)handle, _O_NOINHERIT)) >= 0)
        return 0;
    CloseHandle(handle);
    return EMFILE;
}

void stack__fs_close(int fd)
{
    if (fd >= 0)
        _close(fd);
}

static bool tries_again(int problem, int attempt)
{
    if (problem != stack__win32_problem(ERROR_SHARING_VIOLATION) || attempt == OPEN_ATTEMPTS)
        return false;
    Sleep(OPEN_PAUSE_MS);
    return true;
}

int stack__win32_open(int *fd, const char *path, stack__win32_opening how)
{
    stack__buffer wide = {0};
    stack__win32_privacy privacy;
    HANDLE handle = NULL;
    int attempt = 0, problem = stack__win32_path(&wide, path);
    if (!problem && how.is_private)
        problem = stack__win32_privacy_init(&privacy, false);
    for (bool trying = !problem; trying; trying = tries_again(problem, ++attempt)) {
        handle = CreateFileW(stack__win32_wide_text(&wide), how.access, SHARE_ALL,
                             how.is_private ? &privacy.attributes : NULL, how.disposition,
                             how.flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): Windows's own constant. */
        problem = stack__win32_outcome(handle != INVALID_HANDLE_VALUE);
    }
    stack__buffer_free(&wide);
    *fd = -1;
    return problem ? problem : stack__win32_adopt(fd, handle);
}

/* Not a path, a stream, a pattern, or what other calls would shorten to another name. */
static bool is_plain_name(const char *name)
{
    size_t length = strlen(name);
    return length && !strpbrk(name, "/\\:*?\"<>|") && !strchr(". ", name[length - 1]);
}

/* Only the kernel's own call opens relative to a folder. It knows no device names, such as NUL. */
int stack__win32_open_in(int *fd, int folder, const char *name, DWORD access, bool follow)
{
    stack__buffer wide = {0};
    HANDLE handle = NULL;
    bool usable = is_plain_name(name) && stack__win32_widen(&wide, name, strlen(name)) == 0 &&
                  wide.length <= LONGEST_NAME * sizeof(wchar_t);
    int attempt = 0, problem = wide.failed ? ENOMEM : ENOENT;
    UNICODE_STRING text = {(USHORT)wide.length, (USHORT)wide.length, stack__win32_wide_text(&wide)};
    OBJECT_ATTRIBUTES object = {.Length = sizeof object,
                                .RootDirectory = stack__win32_handle(folder),
                                .ObjectName = &text,
                                .Attributes = OBJ_CASE_INSENSITIVE};
    for (bool trying = usable; trying; trying = tries_again(problem, ++attempt)) {
        IO_STATUS_BLOCK progress;
        NTSTATUS status =
            NtOpenFile(&handle, access | SYNCHRONIZE, &object, &progress, SHARE_ALL,
                       FILE_SYNCHRONOUS_IO_NONALERT | (follow ? 0 : FILE_OPEN_REPARSE_POINT));
        problem = NT_SUCCESS(status) ? 0 : stack__win32_problem(RtlNtStatusToDosError(status));
    }
    stack__buffer_free(&wide);
    *fd = -1;
    return problem ? problem : stack__win32_adopt(fd, handle);
}

stack__fs_kind stack__win32_kind(HANDLE handle)
{
    FILE_ATTRIBUTE_TAG_INFO tag = {0};
    BY_HANDLE_FILE_INFORMATION details;
    DWORD type = GetFileType(handle);
    if (type != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &details))
        return type == FILE_TYPE_PIPE ? STACK__FS_PIPE : STACK__FS_OTHER;
    /* Other reparse points, such as OneDrive's, are files and folders like any. */
    if (details.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        (!GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof tag) ||
         IsReparseTagNameSurrogate(tag.ReparseTag)))
        return STACK__FS_OTHER;
    return details.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? STACK__FS_FOLDER
                                                               : STACK__FS_REGULAR;
}

int stack__win32_expect(int *fd, stack__fs_kind kind, int otherwise)
{
    if (stack__win32_kind(stack__win32_handle(*fd)) == kind)
        return 0;
    stack__fs_close(*fd);
    *fd = -1;
    return otherwise;
}
