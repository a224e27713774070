#include "support/win32.h"

#include "support/system.h"
#include "util/os/listener.h"
#include "util/os/wait.h"

#include <stdlib.h>
#include <string.h>

const bool test_on_windows = true;

bool test_under_wine(void)
{
    return GetProcAddress(GetModuleHandleW(L"ntdll"), "wine_get_version") != NULL;
}

test_wide_text test_widen(const char *text)
{
    test_wide_text wide;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide.units,
                             STACK__COUNT(wide.units)))
        abort();
    return wide;
}

static bool narrow(stack__buffer *out, const wchar_t *units, size_t count)
{
    char text[3 * sizeof(test_wide_text) / sizeof(wchar_t)];
    int length = WideCharToMultiByte(CP_UTF8, 0, units, (int)count, text, sizeof text, NULL, NULL);
    return length > 0 && stack__buffer_append(out, text, (size_t)length);
}

const char *test_start(const char *name)
{
    static stack__buffer program;
    /* A crash must end the program, and not wait for someone to close a window. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    test_wide_text path;
    DWORD length = GetModuleFileNameW(NULL, path.units, STACK__COUNT(path.units));
    return narrow(&program, path.units, length) ? program.data : name;
}

void test_set_variable(const char *name, const char *value)
{
    SetEnvironmentVariableW(WIDE(name), value ? WIDE(value) : NULL);
}

void test_clear_variables(void)
{
    wchar_t *all = GetEnvironmentStringsW();
    for (wchar_t *name = all, *next; *name; name = next) {
        next = name + wcslen(name) + 1;
        name[1 + wcscspn(name + 1, L"=")] = L'\0';
        /* Winsock needs the first, and the others say where temporary files go. */
        if (_wcsicmp(name, L"SystemRoot") && _wcsicmp(name, L"TEMP") && _wcsicmp(name, L"TMP"))
            SetEnvironmentVariableW(name, NULL);
    }
    FreeEnvironmentStringsW(all);
}

bool test_change_directory(const char *path)
{
    return SetCurrentDirectoryW(WIDE(path));
}

uintptr_t test_thread_id(void)
{
    return GetCurrentThreadId();
}

bool test_spawn(char *const *arguments)
{
    stack__buffer line = {0};
    for (char *const *each = arguments; *each; each++)
        stack__buffer_format(&line, "\"%s\" ", *each);
    test_wide_text wide = test_widen(stack__buffer_text(&line));
    stack__buffer_free(&line);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    return CreateProcessW(NULL, wide.units, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child) &&
           CloseHandle(child.hThread) && CloseHandle(child.hProcess);
}

bool test_open_pair(int ends[2])
{
    stack__tcp_listener listener;
    if (stack__tcp_listen(&listener, "127.0.0.1", "0"))
        return false;
    ends[1] = test_connect(listener.port);
    bool called = ends[1] >= 0 && stack__wait_readable(listener.fd, STACK__FOREVER);
    ends[0] = called ? stack__socket_accept(listener.fd) : -1;
    stack__socket_close(listener.fd);
    return ends[0] >= 0;
}

int test_connect(unsigned port)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    SOCKET fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd == INVALID_SOCKET || connect(fd, (struct sockaddr *)&address, sizeof address) == 0)
        return (int)fd;
    closesocket(fd);
    return -1;
}

bool test_is_inheritable(int fd)
{
    DWORD flags;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a socket is a handle. */
    return GetHandleInformation((HANDLE)(intptr_t)fd, &flags) && (flags & HANDLE_FLAG_INHERIT);
}

size_t test_list_sockets(test_socket *found, size_t room)
{
    size_t count = 0;
    /* Handles are small multiples of four. */
    for (int fd = 4; fd < 16384 && count < room; fd += 4) {
        struct sockaddr_in own = {0}, peer = {0};
        if (getsockname((SOCKET)fd, (struct sockaddr *)&own, &(int){sizeof own}) != 0 ||
            own.sin_family != AF_INET)
            continue;
        getpeername((SOCKET)fd, (struct sockaddr *)&peer, &(int){sizeof peer});
        found[count++] = (test_socket){fd, ntohs(own.sin_port), ntohs(peer.sin_port)};
    }
    return count;
}

bool test_encode(stack__buffer *out, const char *encoding, const uint32_t *codes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        wchar_t units[2] = {(wchar_t)codes[i]};
        size_t length = codes[i] > 0xFFFF ? 2 : 1;
        if (length == 2) {
            units[0] = (wchar_t)(HIGH_SURROGATE_START + ((codes[i] - 0x10000) >> 10));
            units[1] = (wchar_t)(LOW_SURROGATE_START + (codes[i] & 0x3FF));
        }
        if (strcmp(encoding, "UTF-16BE") == 0)
            for (size_t at = 0; at < length; at++)
                units[at] = _byteswap_ushort(units[at]);
        if (strcmp(encoding, "UTF-8") == 0 ? !narrow(out, units, length)
                                           : !stack__buffer_append(out, units, 2 * length))
            return false;
    }
    return true;
}
