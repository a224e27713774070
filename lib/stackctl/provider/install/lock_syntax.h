/* Where the entries of a .terraform.lock.hcl are, so that one can be changed and the rest kept. */
#ifndef STACK_STACKCTL_PROVIDER_INSTALL_LOCK_SYNTAX_H
#define STACK_STACKCTL_PROVIDER_INSTALL_LOCK_SYNTAX_H

#include "stackctl/common/strings.h"

/* Each text lies in the file's own, without its quotes, and is NULL where the entry lacks it. */
typedef struct lock_entry {
    const char *lead;         /* Where the comments right above it start, or else `start`. */
    const char *start;        /* The word "provider". */
    const char *open, *close; /* The braces. */
    stack__text address, version, constraints;
    const char *list_open, *list_close; /* The brackets of `hashes`. */
    stack__text *list;                  /* Each hash and each comma between them. */
    size_t list_count;
} lock_entry;

typedef struct lock_entries {
    lock_entry *items;
    size_t count;
} lock_entries;

/* A NUL follows `text`. `origin` is what an error calls the file. */
bool lock_parse(job_context *job, lock_entries *entries, stack__text text, const char *origin);

#endif
