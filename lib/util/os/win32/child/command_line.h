/* Windows passes a program one line, which the program splits again. */
#ifndef STACK_UTIL_OS_WIN32_CHILD_COMMAND_LINE_H
#define STACK_UTIL_OS_WIN32_CHILD_COMMAND_LINE_H

#include "util/os/child.h"

/* `program` is the absolute path that the first argument stands for. */
bool stack__win32_is_batch_file(const char *program);
/* False if cmd.exe would get the line, and could find a command in an argument. */
bool stack__win32_is_safe(const char *program, const stack__child_request *request);

/* Appends the line, which for a batch file is that of cmd.exe. Returns 0 or a problem. */
int stack__win32_command_line(stack__buffer *wide, const char *program,
                              const char *const *arguments);

#endif
