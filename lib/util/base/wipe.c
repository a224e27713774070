#include "util/base/wipe.h"

#include <stdlib.h>
#include <string.h>

void stack__wipe(void *memory, size_t size)
{
    static void *(*const volatile opaque_memset)(void *, int, size_t) = memset;
    if (memory)
        opaque_memset(memory, 0, size);
}

void stack__wipe_free(void *memory, size_t size)
{
    stack__wipe(memory, size);
    free(memory);
}

void stack__wipe_free_string(char *text)
{
    if (text)
        stack__wipe_free(text, strlen(text));
}
