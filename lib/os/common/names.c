#include "os/environment.h"

#include <string.h>

const char stack__os_name[] = STACK_BUILD_OS;
const char stack__cpu_name[] = STACK_BUILD_CPU;

bool stack__on_windows(void)
{
    return strcmp(stack__os_name, "windows") == 0;
}
