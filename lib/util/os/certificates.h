/* The certificates that Windows and macOS keep in a store, where other systems have files. */
#ifndef STACK_UTIL_OS_CERTIFICATES_H
#define STACK_UTIL_OS_CERTIFICATES_H

#include "util/base/buffer.h"

typedef struct stack__certificate_store {
    stack__buffer pem; /* Those that are trusted for TLS servers. The caller frees it. */
    /* Some only lead to a root, so a chain must end in one that is self-signed. */
    bool has_intermediates;
    bool exists; /* It was read, even if it trusts nothing. */
} stack__certificate_store;

/* Fills a zeroed struct. `pem` fails if memory runs out. */
void stack__certificate_store_read(stack__certificate_store *store);

#endif
