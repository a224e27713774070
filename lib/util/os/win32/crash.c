/* A slot, since mingw's _Thread_local allocates at its first use. */
#include "util/os/common/crash.h"

#include <stdatomic.h>
#include <windows.h>

enum {
    HANDLER_ROOM = 64 * 1024
};

static _Atomic DWORD slot = TLS_OUT_OF_INDEXES;

void stack__crash_prepare(void)
{
    if (slot == TLS_OUT_OF_INDEXES)
        slot = TlsAlloc();
}

const char *const *stack__crash_label(const char *const *label)
{
    if (slot == TLS_OUT_OF_INDEXES)
        return NULL;
    /* What is left of the stack when Windows reports its overflow. Asking again does nothing. */
    SetThreadStackGuarantee(&(ULONG){HANDLER_ROOM});
    const char *const *before = TlsGetValue(slot);
    const union {
        const char *const *given;
        void *wanted;
    } same = {label};
    TlsSetValue(slot, same.wanted);
    return before;
}

const char *const *stack__crash_current_label(void)
{
    return slot == TLS_OUT_OF_INDEXES ? NULL : TlsGetValue(slot);
}
