/* Where trusted certificates are.
 *
 * libcurl keeps a parsed bundle only if no directory is given with it. So instead of joining the
 * stores, a request offers one at a time, cheapest first, until one verifies the server. */
#ifndef STACK_NET_TRUST_H
#define STACK_NET_TRUST_H

#include "base/arena.h"

enum {
    STACK__MAX_TRUST_STORES = 12
};

/* At most one of `file`, `directory` and `pem` is set; with none, libcurl's default applies. */
typedef struct stack__trust_store {
    const char *file;
    const char *directory; /* With hashed names, so that only the issuer's file is read. */
    char *pem;
    bool keep_parsed;
} stack__trust_store;

typedef struct stack__trust {
    stack__arena arena;
    stack__trust_store stores[STACK__MAX_TRUST_STORES];
    size_t count;
} stack__trust;

/* Lists `ca_file` first, then what Go would trust given these values of SSL_CERT_FILE and
 * SSL_CERT_DIR. Each may be NULL. False when memory runs out. */
bool stack__trust_find(stack__trust *trust, const char *ca_file, const char *cert_file,
                       const char *cert_directories);
void stack__trust_free(stack__trust *trust);

#endif
