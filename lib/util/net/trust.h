/* The certificates that a client trusts, as one store for libcurl. */
#ifndef STACK_UTIL_NET_TRUST_H
#define STACK_UTIL_NET_TRUST_H

#include "util/base/buffer.h"
#include "util/os/certificates.h"

/* With none of the four, libcurl's default applies. A zeroed struct is ready to be filled. */
typedef struct stack__trust {
    const char *file;
    stack__buffer folders; /* A list of those with hashed names, where only the issuer's is read. */
    stack__buffer pem;     /* Every certificate that is in none of them. */
    stack__certificate_store store; /* That of Windows or macOS, for a handshake of its own. */
    bool found;
} stack__trust;

/* Gathers `ca_pem`, `ca_file` and what Go would trust given these values of SSL_CERT_FILE and
 * SSL_CERT_DIR. Each name may be NULL, and is borrowed. False when memory or descriptors
 * run out. */
bool stack__trust_find(stack__trust *trust, const stack__buffer *ca_pem, const char *ca_file,
                       const char *cert_file, const char *cert_folders);
void stack__trust_free(stack__trust *trust);

#endif
