/* The first and last steps of a program, which owns its process. */
#ifndef STACK_UTIL_OS_PROGRAM_H
#define STACK_UTIL_OS_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>

/* Has the standard streams pass bytes unchanged, and a console show them as UTF-8. */
void stack__program_prepare_streams(void);

/* Raises the soft limit on descriptors, which is 256 on macOS. The programs that child.h starts
 * get the original. Call it before any thread starts. */
void stack__program_raise_limit(void);

/* Replaces main's arguments with the same in UTF-8. Returns 0 or an errno value. */
int stack__program_decode_arguments(int *count, char ***arguments);

/* Writes "PROGRAM: TEXT" to standard error in one piece, after what a terminal is yet to show. */
void stack__program_say(const char *program, const char *text);

typedef struct stack__terminal {
    size_t columns; /* 0 if it does not say. */
    bool takes_colour;
} stack__terminal;

/* False if standard output is no terminal. */
bool stack__program_describe_terminal(stack__terminal *terminal);

/* Returns 0, or why some of standard output was lost: EPIPE if its reader has gone. */
int stack__program_flush_output(void);

#endif
