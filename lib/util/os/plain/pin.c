/* Keeps a shared library loaded to the end, where the linker has no -z nodelete. */
#include <dlfcn.h>

static const char anchor;

__attribute__((constructor)) static void pin(void)
{
    Dl_info library;
    if (dladdr(&anchor, &library))
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
