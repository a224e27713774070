/* The self-signed certificate that a plugin makes for one launch. */
#ifndef STACK_PLUGIN_RPC_CERTIFICATE_H
#define STACK_PLUGIN_RPC_CERTIFICATE_H

#include "util/base/buffer.h"

#include <openssl/types.h>

/* Appends, in DER, a certificate for "localhost" that holds and is signed by a P-256 key. */
bool stack__rpc_certificate_write(stack__buffer *out, OSSL_LIB_CTX *library, EVP_PKEY *key);

#endif
