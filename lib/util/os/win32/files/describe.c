/* What a file is, and where. */
#include "util/base/text.h"
#include "util/os/folder.h"
#include "util/os/win32/clock.h"
#include "util/os/win32/files/access.h"
#include "util/os/win32/files/handle.h"
#include "util/os/win32/files/path.h"
#include "util/os/win32/problem.h"
#include "util/os/win32/text.h"

#include <errno.h>
#include <string.h>

enum {
    TO_DESCRIBE = FILE_READ_ATTRIBUTES | READ_CONTROL,
    LONGEST_PATH = 32767
};

int stack__fs_describe_fd(stack__fs_info *info, int fd)
{
    HANDLE handle = stack__win32_handle(fd);
    BY_HANDLE_FILE_INFORMATION details = {0};
    FILE_BASIC_INFO times = {0};
    *info = (stack__fs_info){0};
    DWORD type = GetFileType(handle);
    if (type != FILE_TYPE_DISK) {
        info->kind = stack__win32_kind(handle);
        return type == FILE_TYPE_UNKNOWN ? EBADF : 0;
    }
    int problem = stack__win32_outcome(
        GetFileInformationByHandle(handle, &details) &&
        GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times));
    if (problem)
        return problem;
    stack__win32_audience audience = stack__win32_audience_of(handle);
    /* FAT keeps only the time of the last write. */
    int64_t ticks = (times.ChangeTime.QuadPart ? times.ChangeTime : times.LastWriteTime).QuadPart;
    *info = (stack__fs_info){
        .kind = stack__win32_kind(handle),
        .size = (int64_t)((uint64_t)details.nFileSizeHigh << 32 | details.nFileSizeLow),
        .mode = audience == STACK__WIN32_PRIVATE ? 0600 : 0666,
        .shared = audience == STACK__WIN32_SHARED,
        .device = details.dwVolumeSerialNumber,
        .number = (uint64_t)details.nFileIndexHigh << 32 | details.nFileIndexLow,
        .changed_ns = (int64_t)((uint64_t)(ticks - STACK__TICKS_AT_1970) * 100),
    };
    return 0;
}

static int describe_and_close(stack__fs_info *info, int fd, const char *name)
{
    static const char *const endings[] = {".exe", ".com", ".bat", ".cmd"};
    int problem = stack__fs_describe_fd(info, fd);
    stack__fs_close(fd);
    for (size_t i = 0; i < STACK__COUNT(endings); i++)
        info->executable |=
            info->kind == STACK__FS_REGULAR && stack__win32_has_ending(name, endings[i]);
    return problem;
}

/* Opening one would use up its server's connection. */
static bool is_named_pipe(const char *path)
{
    return stack__text_has_prefix_nocase(path, "\\\\.\\pipe\\") ||
           stack__text_has_prefix_nocase(path, "//./pipe/");
}

int stack__fs_describe(stack__fs_info *info, const char *path)
{
    *info = (stack__fs_info){.kind = is_named_pipe(path) ? STACK__FS_PIPE : STACK__FS_OTHER};
    if (info->kind == STACK__FS_PIPE)
        return 0;
    int fd,
        problem = stack__win32_open(
            &fd, path, (stack__win32_opening){.access = TO_DESCRIBE, .disposition = OPEN_EXISTING});
    return problem ? problem : describe_and_close(info, fd, path);
}

int stack__fs_describe_in(stack__fs_info *info, int folder, const char *name)
{
    *info = (stack__fs_info){0};
    int fd, problem = stack__win32_open_in(&fd, folder, name, TO_DESCRIBE, true);
    return problem ? problem : describe_and_close(info, fd, name);
}

bool stack__fs_exists(const char *path)
{
    stack__buffer wide = {0};
    bool exists = stack__win32_path(&wide, path) == 0 &&
                  GetFileAttributesW(stack__win32_wide_text(&wide)) != INVALID_FILE_ATTRIBUTES;
    stack__buffer_free(&wide);
    return exists;
}

int stack__fs_check_access(const char *path, stack__fs_use use)
{
    stack__fs_info info;
    int fd = -1, problem = stack__fs_describe(&info, path);
    if (problem || info.kind == STACK__FS_PIPE)
        return problem;
    if (use == STACK__FS_TO_RUN)
        return info.executable || info.kind == STACK__FS_FOLDER ? 0 : EACCES;
    problem = stack__win32_open(
        &fd, path, (stack__win32_opening){.access = GENERIC_READ, .disposition = OPEN_EXISTING});
    stack__fs_close(fd);
    return problem;
}

static int append_final_path(stack__buffer *out, int fd)
{
    stack__buffer wide = {0};
    wchar_t *room = stack__win32_wide_buffer(&wide, LONGEST_PATH);
    DWORD count =
        room ? GetFinalPathNameByHandleW(stack__win32_handle(fd), room, LONGEST_PATH, 0) : 0;
    int problem = !room                   ? ENOMEM
                  : count >= LONGEST_PATH ? ENAMETOOLONG
                                          : stack__win32_outcome(count > 0);
    if (!problem)
        problem = stack__win32_narrow(out, room, count);
    stack__buffer_free(&wide);
    return problem;
}

int stack__path_resolve(stack__buffer *out, const char *path)
{
    stack__buffer final = {0};
    int fd, problem =
                stack__win32_open(&fd, path, (stack__win32_opening){.disposition = OPEN_EXISTING});
    if (!problem)
        problem = append_final_path(&final, fd);
    stack__fs_close(fd);
    if (!problem) {
        bool is_share = stack__text_has_prefix(final.data, STACK__VERBATIM_SHARE);
        for (char *at = final.data; (at = strchr(at, '\\'));)
            *at = '/';
        if (!stack__buffer_format(out, "%s%s", is_share ? "//" : "",
                                  final.data +
                                      strlen(is_share ? STACK__VERBATIM_SHARE : STACK__VERBATIM)))
            problem = ENOMEM;
    }
    stack__buffer_free(&final);
    return problem;
}

int stack__path_as_typed(stack__buffer *out, const char *path)
{
    return stack__fs_exists(path) ? stack__win32_full_text(out, path) : ENOENT;
}
