#include "util/os/folder.h"

#include "util/base/text.h"
#include "util/os/random.h"
#include "util/os/win32/files/access.h"
#include "util/os/win32/files/handle.h"
#include "util/os/win32/files/path.h"
#include "util/os/win32/problem.h"
#include "util/os/win32/text.h"

#include <errno.h>
#include <string.h>
#include <winternl.h>

enum {
    RANDOM_LETTERS = 6,
    NAME_ATTEMPTS = 100,
    LISTING_SIZE = 16 * 1024,
    DEEPEST_REMOVAL = 256
};

/* Documented for drivers, and missing from the headers for programs. */
NTSTATUS NTAPI NtQueryDirectoryFile(HANDLE folder, HANDLE event, PIO_APC_ROUTINE routine,
                                    void *context, IO_STATUS_BLOCK *progress, void *out, ULONG room,
                                    FILE_INFORMATION_CLASS kind, BOOLEAN only_one,
                                    UNICODE_STRING *pattern, BOOLEAN restart);

static int create_folder(const char *path, bool is_private)
{
    stack__buffer wide = {0};
    stack__win32_privacy privacy;
    int problem = stack__win32_path(&wide, path);
    if (!problem && is_private)
        problem = stack__win32_privacy_init(&privacy, true);
    if (!problem)
        problem = stack__win32_outcome(CreateDirectoryW(stack__win32_wide_text(&wide),
                                                        is_private ? &privacy.attributes : NULL));
    stack__buffer_free(&wide);
    return problem;
}

int stack__dir_make(const char *path, unsigned mode)
{
    stack__fs_info info;
    int problem = create_folder(path, (mode & 077) == 0);
    if (!problem || (stack__fs_describe(&info, path) == 0 && info.kind == STACK__FS_FOLDER))
        return 0;
    return problem == EEXIST ? ENOTDIR : problem;
}

int stack__dir_make_temporary(char *path)
{
    static const char letters[] = STACK__LOWER_CASE STACK__DIGITS;
    char *name = path + strlen(path) - RANDOM_LETTERS;
    int problem = EEXIST;
    for (int attempt = 0; problem == EEXIST && attempt < NAME_ATTEMPTS; attempt++) {
        unsigned char chance[RANDOM_LETTERS];
        if (!stack__random_bytes(chance, sizeof chance))
            return EIO;
        for (size_t i = 0; i < sizeof chance; i++)
            name[i] = letters[chance[i] % (sizeof letters - 1)];
        problem = create_folder(path, false);
    }
    return problem;
}

static void remove_tree(stack__buffer *path, int depth)
{
    stack__buffer wide = {0}, names = {0};
    DWORD attributes = stack__win32_path(&wide, path->data)
                           ? INVALID_FILE_ATTRIBUTES
                           : GetFileAttributesW(stack__win32_wide_text(&wide));
    if (attributes != INVALID_FILE_ATTRIBUTES) {
        int fd = -1;
        const stack__win32_opening itself = {GENERIC_READ, OPEN_EXISTING,
                                             FILE_FLAG_OPEN_REPARSE_POINT, false};
        if (attributes & FILE_ATTRIBUTE_DIRECTORY && depth < DEEPEST_REMOVAL &&
            stack__win32_open(&fd, path->data, itself) == 0 &&
            stack__win32_kind(stack__win32_handle(fd)) == STACK__FS_FOLDER)
            stack__dir_list(&names, fd);
        stack__fs_close(fd);
        for (size_t at = 0, length = path->length; at < names.length;
             at += strlen(names.data + at) + 1) {
            if (stack__buffer_format(path, "/%s", names.data + at))
                remove_tree(path, depth + 1);
            stack__buffer_truncate(path, length);
        }
        if (attributes & FILE_ATTRIBUTE_READONLY)
            SetFileAttributesW(stack__win32_wide_text(&wide), FILE_ATTRIBUTE_NORMAL);
        (attributes & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW
                                               : DeleteFileW)(stack__win32_wide_text(&wide));
    }
    stack__buffer_free(&wide);
    stack__buffer_free(&names);
}

void stack__dir_remove(const char *path)
{
    stack__buffer growing = {0};
    if (*path && stack__buffer_string(&growing, path))
        remove_tree(&growing, 0);
    stack__buffer_free(&growing);
}

/* A rename is written through already. */
void stack__dir_sync(const char *path)
{
    (void)path;
}

int stack__dir_open(int *fd, const char *path)
{
    int problem =
        stack__win32_open(fd, path, (stack__win32_opening){GENERIC_READ, OPEN_EXISTING, 0, false});
    return problem ? problem : stack__win32_expect(fd, STACK__FS_FOLDER, ENOTDIR);
}

static void append_names(stack__buffer *names, const char *listing)
{
    for (const FILE_DIRECTORY_INFORMATION *entry = NULL; !entry || entry->NextEntryOffset;
         listing += entry->NextEntryOffset) {
        entry = (const void *)listing;
        size_t count = entry->FileNameLength / sizeof(wchar_t);
        if (count > 2 || wmemcmp(entry->FileName, L"..", count) != 0) {
            stack__win32_narrow(names, entry->FileName, count);
            stack__buffer_byte(names, '\0');
        }
    }
}

int stack__dir_list(stack__buffer *names, int fd)
{
    _Alignas(FILE_DIRECTORY_INFORMATION) char listing[LISTING_SIZE];
    IO_STATUS_BLOCK progress;
    NTSTATUS status;
    while (NT_SUCCESS(status = NtQueryDirectoryFile(stack__win32_handle(fd), NULL, NULL, NULL,
                                                    &progress, listing, sizeof listing,
                                                    FileDirectoryInformation, FALSE, NULL, FALSE)))
        append_names(names, listing);
    /* The second is what the empty root of a drive gives. */
    DWORD code = RtlNtStatusToDosError(status);
    bool ended = code == ERROR_NO_MORE_FILES || code == ERROR_FILE_NOT_FOUND;
    return names->failed ? ENOMEM : ended ? 0 : stack__win32_problem(code);
}

int stack__dir_open_child(int *fd, int parent, const char *name, bool folder)
{
    int problem = stack__win32_open_in(fd, parent, name, FILE_GENERIC_READ, false);
    return problem ? problem
                   : stack__win32_expect(fd, folder ? STACK__FS_FOLDER : STACK__FS_REGULAR, ENOENT);
}
