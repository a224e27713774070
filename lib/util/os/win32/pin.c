/* Keeps a DLL loaded to the end of the process. */
#include <windows.h>

static const wchar_t anchor[] = L"";

__attribute__((constructor)) static void pin(void)
{
    HMODULE library;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       anchor, &library);
}
