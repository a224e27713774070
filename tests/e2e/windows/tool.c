/* What the tests need done on the Windows side. main() lists the verbs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum {
    TEXT_SIZE = 128 * 1024,
    PATIENCE_MS = 120000
};

static const wchar_t *file_name(const wchar_t *name, const wchar_t *ending)
{
    static wchar_t joined[MAX_PATH];
    swprintf(joined, MAX_PATH, L"%ls.%ls", name, ending);
    return joined;
}

/* In UTF-8, with its NUL. */
static void append(const wchar_t *path, const wchar_t *text)
{
    static char bytes[TEXT_SIZE];
    int length = WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
    FILE *file = _wfopen(path, L"ab");
    if (!file || fwrite(bytes, 1, (size_t)length, file) != (size_t)length || fclose(file) != 0)
        exit(90);
}

static size_t read_file(char bytes[TEXT_SIZE], const wchar_t *path)
{
    FILE *file = _wfopen(path, L"rb");
    if (!file)
        return 0;
    size_t length = fread(bytes, 1, TEXT_SIZE - 1, file);
    bytes[length] = '\0';
    fclose(file);
    return length;
}

static PROCESS_INFORMATION start(const wchar_t *program, wchar_t *line, HANDLE output)
{
    STARTUPINFOW streams = {
        .cb = sizeof streams, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output};
    PROCESS_INFORMATION made;
    if (!CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &streams, &made))
        exit(91);
    return made;
}

/* Writes NAME.pids, with its own id and the child's. */
static void start_sleeper(const wchar_t *name)
{
    wchar_t self[MAX_PATH], line[] = L"tool sleep", ids[32], draft[MAX_PATH];
    GetModuleFileNameW(NULL, self, MAX_PATH);
    swprintf(ids, 32, L"%lu %lu", GetCurrentProcessId(),
             start(self, line, GetStdHandle(STD_OUTPUT_HANDLE)).dwProcessId);
    swprintf(draft, MAX_PATH, L"%ls", file_name(name, L"tmp"));
    append(draft, ids);
    MoveFileW(draft, file_name(name, L"pids"));
}

/* As support/script.py's tool: records the call, then does what the file NAME.ACTION says. */
static int act(int count, wchar_t **words)
{
    const wchar_t *name = words[0], *action = words[1];
    for (int i = 1; i <= count; i++)
        append(file_name(name, L"calls"), i < count ? words[i] : L"END");
    append(file_name(name, L"lines"), GetCommandLineW());
    for (const wchar_t *at = GetEnvironmentStringsW(); *at; at += wcslen(at) + 1)
        append(file_name(name, L"variables"), at);

    static char order[TEXT_SIZE];
    DWORD length = (DWORD)read_file(order, file_name(name, action));
    if (!strcmp(order, "hang") || !strcmp(order, "leave a child"))
        start_sleeper(name);
    if (!strcmp(order, "hang"))
        Sleep(PATIENCE_MS);
    if (!strcmp(order, "fail"))
        return fputs("it went wrong", stderr) >= 0 ? 3 : 4;
    if (!strcmp(order, "crash"))
        ExitProcess(STATUS_ACCESS_VIOLATION);
    if (!strncmp(order, "print ", 6))
        return !WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), order + 6, length - 6, &length, NULL);
    return fputs(wcscmp(action, L"target_state") ? "{\"id\": \"id-1\", \"resource\": \"v1\"}"
                                                 : "v1",
                 stdout) < 0;
}

static int list_running(int count, wchar_t **ids, BOOL ends_them)
{
    for (int i = 0; i < count; i++) {
        HANDLE process =
            OpenProcess(SYNCHRONIZE | PROCESS_TERMINATE, FALSE, wcstoul(ids[i], NULL, 10));
        if (process && WaitForSingleObject(process, 0) == WAIT_TIMEOUT)
            printf("%ls ", ids[i]);
        if (process && ends_them)
            TerminateProcess(process, 1);
    }
    return 0;
}

/* Plays a host that dies after the handshake. Its status is the provider's. */
static int desert(wchar_t *provider)
{
    HANDLE reader, writer;
    CreatePipe(&reader, &writer, NULL, 0);
    SetHandleInformation(writer, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    HANDLE process = start(provider, NULL, writer).hProcess;
    CloseHandle(writer);
    DWORD count, status = 92;
    for (char c = 0; c != '\n' && ReadFile(reader, &c, 1, &count, NULL);)
        putchar(c);
    if (WaitForSingleObject(process, 1000) != WAIT_TIMEOUT)
        return 93;
    CloseHandle(reader);
    if (WaitForSingleObject(process, PATIENCE_MS / 2) == WAIT_OBJECT_0)
        GetExitCodeProcess(process, &status);
    TerminateProcess(process, 1);
    return (int)status;
}

static int add_to_store(const wchar_t *name, const wchar_t *der_file)
{
    static char der[TEXT_SIZE];
    DWORD length = (DWORD)read_file(der, der_file);
    HCERTSTORE store =
        CertOpenStore(CERT_STORE_PROV_SYSTEM_W, 0, 0, CERT_SYSTEM_STORE_LOCAL_MACHINE, name);
    return !(store &&
             CertAddEncodedCertificateToStore(store, X509_ASN_ENCODING, (BYTE *)der, length,
                                              CERT_STORE_ADD_NEW, NULL) &&
             CertCloseStore(store, 0));
}

int wmain(int count, wchar_t **words)
{
    const wchar_t *verb = count > 1 ? words[1] : L"";
    if (!wcscmp(verb, L"act") && count > 3)
        return act(count - 2, words + 2);
    if (!wcscmp(verb, L"running") || !wcscmp(verb, L"end"))
        return list_running(count - 2, words + 2, verb[0] == L'e');
    if (!wcscmp(verb, L"desert") && count == 3)
        return desert(words[2]);
    if (!wcscmp(verb, L"store") && count == 4)
        return add_to_store(words[2], words[3]);
    if (wcscmp(verb, L"sleep") != 0)
        return 94;
    Sleep(PATIENCE_MS);
    return 0;
}
