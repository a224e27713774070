/* Standard, padded base64 (RFC 4648). */
#ifndef CLOUDINIT_BASE64_H
#define CLOUDINIT_BASE64_H

#include <stddef.h>
#include <stdint.h>

size_t base64_length(size_t length);
/* Writes base64_length(length) characters, and no NUL. */
void base64_encode(char *output, const uint8_t *bytes, size_t length);

#endif
