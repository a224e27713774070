/* The certificate has one fixed shape (RFC 5280, section 4.1), so it is filled in as bytes:
 * OpenSSL 3 takes longer to set up its encoders than to make the key and sign with it. */
#include "plugin/rpc/certificate.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <stdint.h>

enum {
    POINT_SIZE = 65,
    MAX_SIGNATURE_SIZE = 72
};

#define ECDSA_WITH_SHA256 "\x30\x0A\x06\x08\x2A\x86\x48\xCE\x3D\x04\x03\x02"
#define COMMON_NAME_LOCALHOST "\x30\x14\x31\x12\x30\x10\x06\x03\x55\x04\x03\x0C\x09localhost"

/* clang-format off */
static const char before_key[] =
    "\x30\x81\xD7"                                  /* TBSCertificate, 215 bytes */
    "\xA0\x03\x02\x01\x02"                          /* version 3 */
    "\x02\x01\x01"                                  /* serial number 1 */
    ECDSA_WITH_SHA256
    COMMON_NAME_LOCALHOST                           /* issuer */
    "\x30\x20"                                      /* valid whatever the clock says: */
    "\x17\x0D" "700101000000Z"                      /*   the key dies with the process */
    "\x18\x0F" "99991231235959Z"
    COMMON_NAME_LOCALHOST                           /* subject */
    "\x30\x59\x30\x13"                              /* SubjectPublicKeyInfo */
    "\x06\x07\x2A\x86\x48\xCE\x3D\x02\x01"          /*   id-ecPublicKey */
    "\x06\x08\x2A\x86\x48\xCE\x3D\x03\x01\x07"      /*   prime256v1 */
    "\x03\x42\x00";                                 /*   the point follows */

static const char after_key[] =
    "\xA3\x18\x30\x16\x30\x14"                      /* one extension: */
    "\x06\x03\x55\x1D\x11"                          /*   subjectAltName */
    "\x04\x0D\x30\x0B\x82\x09localhost";            /*   DNS:localhost */
/* clang-format on */

_Static_assert(sizeof before_key - 1 + POINT_SIZE + sizeof after_key - 1 == 3 + 0xD7,
               "the TBSCertificate's length");

static bool write_signed_part(stack__buffer *out, const EVP_PKEY *key)
{
    unsigned char point[POINT_SIZE];
    size_t length = 0;
    if (!EVP_PKEY_get_octet_string_param(key, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, point,
                                         sizeof point, &length) ||
        length != sizeof point)
        return false;
    stack__buffer_append(out, before_key, sizeof before_key - 1);
    stack__buffer_append(out, point, sizeof point);
    return stack__buffer_append(out, after_key, sizeof after_key - 1);
}

static bool sign(unsigned char *signature, size_t *length, const stack__buffer *text,
                 OSSL_LIB_CTX *library, EVP_PKEY *key)
{
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    bool done = signer &&
                EVP_DigestSignInit_ex(signer, NULL, "SHA256", library, NULL, key, NULL) == 1 &&
                EVP_DigestSign(signer, signature, length, (const unsigned char *)text->data,
                               text->length) == 1;
    EVP_MD_CTX_free(signer);
    return done;
}

bool stack__rpc_certificate_write(stack__buffer *out, OSSL_LIB_CTX *library, EVP_PKEY *key)
{
    static const char algorithm[] = ECDSA_WITH_SHA256;
    stack__buffer signed_part = {0};
    unsigned char signature[MAX_SIGNATURE_SIZE];
    size_t length = sizeof signature;
    bool done = write_signed_part(&signed_part, key) &&
                sign(signature, &length, &signed_part, library, key);
    if (done) {
        const uint8_t bit_string[] = {0x03, (uint8_t)(length + 1), 0};
        size_t total = signed_part.length + sizeof algorithm - 1 + sizeof bit_string + length;
        const uint8_t sequence[] = {0x30, 0x82, (uint8_t)(total >> 8), (uint8_t)total};
        stack__buffer_append(out, sequence, sizeof sequence);
        stack__buffer_append(out, signed_part.data, signed_part.length);
        stack__buffer_append(out, algorithm, sizeof algorithm - 1);
        stack__buffer_append(out, bit_string, sizeof bit_string);
        done = stack__buffer_append(out, signature, length);
    }
    stack__buffer_free(&signed_part);
    return done;
}
