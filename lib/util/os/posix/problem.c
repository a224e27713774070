#include "util/os/problem.h"

#include <string.h>

const char *stack__problem_text(int problem)
{
    return strerror(problem);
}
