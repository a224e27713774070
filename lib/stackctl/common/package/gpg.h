/* OpenPGP signatures, made and checked by the `gpg` on PATH. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_GPG_H
#define STACK_STACKCTL_COMMON_PACKAGE_GPG_H

#include "stackctl/common/strings.h"

typedef struct stack__signer {
    const char *fingerprint;
    const char *public_key; /* ASCII-armoured. */
} stack__signer;

/* Writes a binary detached signature of `file` with a key from the user's keyring.
 * `passphrase_file` may be NULL; gpg then asks if it has to. */
bool stack__gpg_sign(stack__job *job, stack__signer *signer, const char *signature,
                     const char *file, const char *key, const char *passphrase_file);

/* Checks the signature against the keys in `key_file` alone. The user's keyring plays no part. */
bool stack__gpg_verify(stack__job *job, stack__signer *signer, const char *signature,
                       const char *file, const char *key_file);

/* The fingerprint of the first primary key in `key_file`. Unlike a signer's, it stays the same when
 * the owner signs with a new subkey. */
const char *stack__gpg_primary_key(stack__job *job, const char *key_file);

#endif
