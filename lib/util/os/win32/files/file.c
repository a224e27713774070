#include "util/os/file.h"

#include "util/os/clock.h"
#include "util/os/common/native.h"
#include "util/os/win32/files/access.h"
#include "util/os/win32/files/handle.h"
#include "util/os/win32/files/path.h"
#include "util/os/win32/problem.h"
#include "util/os/win32/text.h"

#include <errno.h>

enum {
    LARGEST_TRANSFER = 1 << 24,
    RENAME_PATIENCE_MS = 2000,
    RENAME_PAUSE_MS = 20
};

static bool is_private(unsigned mode)
{
    return (mode & 077) == 0;
}

static int open_regular(int *fd, const char *path, stack__win32_opening how)
{
    int problem = stack__win32_open(fd, path, how);
    return problem ? problem : stack__win32_expect(fd, STACK__FS_REGULAR, EINVAL);
}

int stack__fs_open(int *fd, const char *path)
{
    return open_regular(fd, path, (stack__win32_opening){GENERIC_READ, OPEN_EXISTING, 0, false});
}

int stack__fs_create(int *fd, const char *path, unsigned mode)
{
    return open_regular(fd, path,
                        (stack__win32_opening){GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                               FILE_FLAG_OPEN_REPARSE_POINT, is_private(mode)});
}

int stack__fs_create_private(const char *path)
{
    int fd,
        problem = open_regular(
            &fd, path, (stack__win32_opening){GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, 0, true});
    stack__fs_close(fd);
    return problem;
}

int stack__fs_make_private(const char *path)
{
    stack__win32_privacy privacy;
    int fd = -1, problem = stack__win32_privacy_init(&privacy, false);
    if (!problem)
        problem = stack__win32_open(
            &fd, path, (stack__win32_opening){READ_CONTROL | WRITE_DAC, OPEN_EXISTING, 0, false});
    /* Wine's SetSecurityInfo would add the folder's entries, even to a protected list. */
    if (!problem)
        problem = stack__win32_outcome(SetKernelObjectSecurity(
            stack__win32_handle(fd),
            DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION, &privacy.descriptor));
    stack__fs_close(fd);
    return problem;
}

int stack__fs_try_lock(int *fd, const char *path, unsigned mode)
{
    int problem =
        open_regular(fd, path,
                     (stack__win32_opening){GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS,
                                            FILE_FLAG_OPEN_REPARSE_POINT, is_private(mode)});
    /* A lock also keeps readers from its bytes, so it is far past any. */
    OVERLAPPED place = {.OffsetHigh = MAXLONG};
    if (!problem)
        problem = stack__win32_outcome(
            LockFileEx(stack__win32_handle(*fd),
                       LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place));
    if (problem) {
        stack__fs_close(*fd);
        *fd = -1;
    }
    return problem;
}

int stack__native_open_input(int *fd, const char *path, bool patient)
{
    (void)patient;
    int problem =
        stack__win32_open(fd, path, (stack__win32_opening){GENERIC_READ, OPEN_EXISTING, 0, false});
    return !problem && stack__win32_kind(stack__win32_handle(*fd)) == STACK__FS_FOLDER
               ? stack__win32_expect(fd, STACK__FS_REGULAR, EISDIR)
               : problem;
}

static DWORD one_transfer(size_t length)
{
    return length < LARGEST_TRANSFER ? (DWORD)length : LARGEST_TRANSFER;
}

static int read_from(int fd, OVERLAPPED *place, void *bytes, size_t *count)
{
    HANDLE handle = stack__win32_handle(fd);
    DWORD taken = 0, room = one_transfer(*count);
    BOOL succeeded;
    /* In a pipe, no bytes mean an empty write, which is not the end. */
    do
        succeeded = ReadFile(handle, bytes, room, &taken, place);
    while (succeeded && room && !taken && GetNamedPipeInfo(handle, NULL, NULL, NULL, NULL));
    DWORD code = succeeded ? ERROR_SUCCESS : GetLastError();
    *count = taken;
    bool ended =
        code == ERROR_HANDLE_EOF || code == ERROR_BROKEN_PIPE || code == ERROR_PIPE_NOT_CONNECTED;
    return succeeded || ended || code == ERROR_MORE_DATA ? 0 : stack__win32_problem(code);
}

int stack__native_read(int fd, void *bytes, size_t *count)
{
    return read_from(fd, NULL, bytes, count);
}

int stack__fs_read_at(int fd, int64_t offset, void *bytes, size_t *count)
{
    return read_from(fd,
                     &(OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)},
                     bytes, count);
}

bool stack__fs_is_terminal(int fd)
{
    DWORD mode;
    return GetConsoleMode(stack__win32_handle(fd), &mode);
}

int stack__fs_write(int fd, const void *bytes, size_t length)
{
    int problem = 0;
    DWORD count = 0;
    for (size_t done = 0; done < length && !problem; done += count)
        problem =
            stack__win32_outcome(WriteFile(stack__win32_handle(fd), (const char *)bytes + done,
                                           one_transfer(length - done), &count, NULL));
    return problem;
}

int stack__fs_write_alone(int fd, const void *bytes, size_t length)
{
    static SRWLOCK writing = SRWLOCK_INIT;
    AcquireSRWLockExclusive(&writing);
    int problem = stack__fs_write(fd, bytes, length);
    ReleaseSRWLockExclusive(&writing);
    return problem;
}

int stack__fs_sync(int fd)
{
    return stack__win32_outcome(FlushFileBuffers(stack__win32_handle(fd)));
}

static int with_paths(int (*work)(const wchar_t *to, const wchar_t *from), const char *to,
                      const char *from)
{
    stack__buffer wide_to = {0}, wide_from = {0};
    int problem = stack__win32_path(&wide_to, to);
    if (!problem)
        problem = stack__win32_path(&wide_from, from);
    if (!problem)
        problem = work(stack__win32_wide_text(&wide_to), stack__win32_wide_text(&wide_from));
    stack__buffer_free(&wide_to);
    stack__buffer_free(&wide_from);
    return problem;
}

/* Windows says "access is denied" of a target that is open or running. This asks it again. */
static int why_denied(const wchar_t *path)
{
    HANDLE handle = CreateFileW(path, GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): Windows's own constant. */
    if (handle == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION ? stack__win32_outcome(FALSE) : EACCES;
    CloseHandle(handle);
    return EACCES;
}

static int replace(const wchar_t *to, const wchar_t *from)
{
    int64_t deadline = stack__clock_now_ms() + RENAME_PATIENCE_MS;
    while (!MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        DWORD code = GetLastError();
        if (code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION)
            return stack__win32_problem(code);
        if (stack__clock_now_ms() >= deadline)
            return code == ERROR_ACCESS_DENIED ? why_denied(to) : stack__win32_problem(code);
        Sleep(RENAME_PAUSE_MS);
    }
    return 0;
}

int stack__fs_rename(const char *to, const char *from)
{
    return with_paths(replace, to, from);
}

static int add_name(const wchar_t *to, const wchar_t *from)
{
    return stack__win32_outcome(CreateHardLinkW(to, from, NULL));
}

int stack__fs_link(const char *to, const char *from)
{
    return with_paths(add_name, to, from);
}

int stack__fs_remove(const char *path)
{
    stack__buffer wide = {0};
    int problem = stack__win32_path(&wide, path);
    if (!problem)
        problem = stack__win32_outcome(DeleteFileW(stack__win32_wide_text(&wide)));
    stack__buffer_free(&wide);
    return problem;
}
