#include "os/environment.h"

const char stack__os_name[] = STACK_BUILD_OS;
const char stack__cpu_name[] = STACK_BUILD_CPU;
