/* How this system differs from others. Code outside this folder asks for the fact that it needs,
 * and never compares the system's name. */
#ifndef STACK_UTIL_OS_PLATFORM_H
#define STACK_UTIL_OS_PLATFORM_H

#include <stdbool.h>

typedef struct stack__platform_facts {
    const char *os, *cpu;   /* As Terraform names them, such as "windows" and "amd64". */
    const char *other_cpus; /* Whose programs run here too, with spaces between them. */

    bool has_execute_bit; /* Otherwise a name's ending says whether a file runs. */
    bool has_drives;      /* A colon ends a drive's name, and no other name may hold one. */

    bool has_dot_files; /* Settings are hidden files in the home folder, or follow XDG. */
    /* Programs' data, below the home folder; NULL where XDG says. */
    const char *data_folder;

    const char *variable_prefix; /* What the usual shell needs before NAME=value. */
    bool has_chmod;
} stack__platform_facts;

extern const stack__platform_facts stack__platform;

#endif
