#ifndef STACK_UTIL_OS_WIN32_CHILD_SEARCH_H
#define STACK_UTIL_OS_WIN32_CHILD_SEARCH_H

#include "util/os/child.h"

/* Finds the request's program as Go does, with the child's PATH and PATHEXT, and appends its
 * absolute path. The current folder is searched only if PATH names it. Returns 0 or a problem. */
int stack__win32_find_program(stack__buffer *found, const stack__child_request *request);

#endif
