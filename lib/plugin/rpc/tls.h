/* go-plugin's mutual TLS: each side makes a certificate for the launch and trusts only the other's.
 */
#ifndef STACK_PLUGIN_RPC_TLS_H
#define STACK_PLUGIN_RPC_TLS_H

#include "util/base/buffer.h"

#include <openssl/types.h>

/* Zeroed to begin with. */
typedef struct stack__rpc_tls {
    OSSL_LIB_CTX *library;
    EVP_PKEY *key;
    stack__buffer certificate; /* Ours, in DER. */
    unsigned char *host_certificate;
    long host_certificate_length;
    SSL_CTX *context;
} stack__rpc_tls;

/* Takes the host's certificate in PEM; false if it is not one. */
bool stack__rpc_tls_trust(stack__rpc_tls *tls, const char *pem);
/* Makes the key and certificate, which is all that the handshake line needs. */
bool stack__rpc_tls_identify(stack__rpc_tls *tls);
/* Makes `context`, while the host reads that line. */
bool stack__rpc_tls_prepare(stack__rpc_tls *tls);
/* SSL_accept, for a connection of that context. */
int stack__rpc_tls_accept(SSL *ssl);
void stack__rpc_tls_free(stack__rpc_tls *tls);

#endif
