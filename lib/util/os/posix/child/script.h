/* Why a file that is there does not run. The system blames the file for a missing interpreter. */
#ifndef STACK_UTIL_OS_POSIX_CHILD_SCRIPT_H
#define STACK_UTIL_OS_POSIX_CHILD_SCRIPT_H

#include "util/os/child.h"

/* Whether a CR at the end of its #! line keeps it from running. If so, sets the result's `reason`.
 * Ask before starting it: under `#!/usr/bin/env` it would start, and only then fail. */
bool stack__script_has_bad_line_end(stack__child_result *result, int directory, const char *path);

/* Sets the result's `reason` if the file shows more than `problem`, an errno value, says. */
void stack__script_explain(stack__child_result *result, int problem, int directory,
                           const char *path);

#endif
