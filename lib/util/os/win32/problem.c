#include "util/os/problem.h"

#include "util/base/attributes.h"
#include "util/os/win32/problem.h"
#include "util/os/win32/text.h"

#include <errno.h>
#include <string.h>

enum {
    WINDOWS_OWN = 1 << 20, /* Added to a code that has no errno value. */
    MESSAGE_SIZE = 512
};

/* Of the codes for one errno value, the first words it where the C library cannot. */
static const struct {
    DWORD code;
    int problem;
} translations[] = {
    {ERROR_FILE_NOT_FOUND, ENOENT},
    {ERROR_PATH_NOT_FOUND, ENOENT},
    {ERROR_INVALID_NAME, ENOENT},
    {ERROR_INVALID_DRIVE, ENOENT},
    {ERROR_BAD_PATHNAME, ENOENT},
    {ERROR_DELETE_PENDING, ENOENT},
    {ERROR_ACCESS_DENIED, EACCES},
    {WSAEACCES, EACCES},
    {ERROR_FILE_EXISTS, EEXIST},
    {ERROR_ALREADY_EXISTS, EEXIST},
    {ERROR_DIRECTORY, ENOTDIR},
    {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
    {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
    {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
    {ERROR_OUTOFMEMORY, ENOMEM},
    {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
    {WSAEMFILE, EMFILE},
    {ERROR_DISK_FULL, ENOSPC},
    {ERROR_HANDLE_DISK_FULL, ENOSPC},
    {ERROR_BROKEN_PIPE, EPIPE},
    {ERROR_NO_DATA, EPIPE},
    {ERROR_LOCK_VIOLATION, EAGAIN},
    {ERROR_INVALID_HANDLE, EBADF},
    {ERROR_BAD_EXE_FORMAT, ENOEXEC},
    {ERROR_EXE_MACHINE_TYPE_MISMATCH, ENOEXEC},
    {ERROR_TIMEOUT, ETIMEDOUT},
    {ERROR_CANCELLED, ECANCELED},
    {WSAEADDRINUSE, EADDRINUSE},
    {WSAEADDRNOTAVAIL, EADDRNOTAVAIL},
};

int stack__win32_problem(DWORD code)
{
    for (size_t i = 0; i < STACK__COUNT(translations); i++)
        if (translations[i].code == code)
            return translations[i].problem;
    return WINDOWS_OWN + (int)(code % WINDOWS_OWN);
}

int stack__win32_outcome(BOOL succeeded)
{
    return succeeded ? 0 : stack__win32_problem(GetLastError());
}

static const char *message_for(DWORD code)
{
    wchar_t message[MESSAGE_SIZE];
    DWORD count = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                     FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                 NULL, code, 0, message, MESSAGE_SIZE, NULL);
    /* Callers go on with the sentence. */
    while (count && (message[count - 1] == L'.' || message[count - 1] <= L' '))
        count--;
    if (!count)
        count = (DWORD)swprintf(message, MESSAGE_SIZE, L"Windows error %lu", code);
    const char *text = stack__win32_lasting_text(message, count);
    return text ? text : strerror(ENOMEM);
}

const char *stack__problem_text(int problem)
{
    if (problem == WINDOWS_OWN + ERROR_SHARING_VIOLATION)
        return "another program has it open or is running it; close that program and try again";
    if (problem >= WINDOWS_OWN)
        return message_for((DWORD)(problem - WINDOWS_OWN));
    /* The C library's texts end at EILSEQ. */
    for (size_t i = 0; problem > EILSEQ && i < STACK__COUNT(translations); i++)
        if (translations[i].problem == problem)
            return message_for(translations[i].code);
    return strerror(problem);
}
