/* OpenPGP signatures, made and checked by the `gpg` on PATH. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_GPG_H
#define STACK_STACKCTL_COMMON_PACKAGE_GPG_H

#include "stackctl/common/strings.h"

typedef struct gpg_signer {
    const char *fingerprint;
    const char *public_key; /* ASCII-armoured. */
} gpg_signer;

/* Writes a binary detached signature of `file` with a key from the user's keyring.
 * `passphrase_file` may be NULL; gpg then asks if it has to. */
bool gpg_sign(job_context *job, gpg_signer *signer, const char *signature, const char *file,
              const char *key, const char *passphrase_file);

/* Checks the signature against the keys in `key_file` alone. The user's keyring plays no part. */
bool gpg_verify(job_context *job, gpg_signer *signer, const char *signature, const char *file,
                const char *key_file);

/* The fingerprint of the first primary key in `key_file`. Unlike a signer's, it stays the same when
 * the owner signs with a new subkey. */
const char *gpg_primary_key(job_context *job, const char *key_file);

#endif
