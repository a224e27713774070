#ifndef STACK_UTIL_OS_COMMON_PEM_H
#define STACK_UTIL_OS_COMMON_PEM_H

#include "util/base/buffer.h"

/* Appends a certificate of the system's store, unless OpenSSL is known to refuse it. */
void stack__pem_append(stack__buffer *pem, const unsigned char *der, size_t length);

#endif
