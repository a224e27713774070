/* What the headers of an ELF, PE or Mach-O file say about the program in it. */
#ifndef STACK_STACKCTL_PROVIDER_PROGRAM_HEADER_H
#define STACK_STACKCTL_PROVIDER_PROGRAM_HEADER_H

#include "stackctl/common/strings.h"

#include <stdint.h>

typedef enum program_kind {
    PROGRAM_UNKNOWN, /* In none of the three formats. */
    PROGRAM_EXECUTABLE,
    PROGRAM_LIBRARY, /* Or an object file. */
    PROGRAM_DAMAGED
} program_kind;

typedef struct program_header {
    program_kind kind;
    const char *system; /* As Terraform names it; NULL for an ELF file that leaves it out. */
    /* "linux_amd64" and the like. A universal macOS file has several, and a file for a processor
     * that Terraform does not run on has none. */
    string_list platforms;
    bool needs_libraries; /* Other than those that come with Windows or macOS. */
    const char *library;  /* The first of them, or NULL. */
} program_header;

/* `fd` is a regular file of `size` bytes. False only when memory runs out. */
bool program_header_read(job_context *job, program_header *header, int fd, int64_t size);

#endif
