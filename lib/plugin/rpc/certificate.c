#include "plugin/rpc/certificate.h"

#include <openssl/x509v3.h>

/* Not X509_set_pubkey: OpenSSL 3 takes longer to set up the encoders that it calls for than to make
 * the key and sign with it. */
static bool set_public_key(X509 *certificate, EVP_PKEY *key)
{
    /* OpenSSL 4 lends it as const, and has no other way to fill it in. */
    union {
        const X509_PUBKEY *lent;
        X509_PUBKEY *own;
    } field = {.lent = X509_get_X509_PUBKEY(certificate)};
    unsigned char *point = NULL;
    int length = (int)EVP_PKEY_get1_encoded_public_key(key, &point);
    if (length > 0 &&
        X509_PUBKEY_set0_param(field.own, OBJ_nid2obj(NID_X9_62_id_ecPublicKey), V_ASN1_OBJECT,
                               OBJ_nid2obj(NID_X9_62_prime256v1), point, length))
        return true;
    OPENSSL_free(point);
    return false;
}

/* It is valid whatever the clock says, since the key dies with the process. */
static bool describe(X509 *certificate)
{
    X509_NAME *name = X509_NAME_new();
    X509_EXTENSION *host = X509V3_EXT_nconf_nid(NULL, NULL, NID_subject_alt_name, "DNS:localhost");
    bool done = name && host && X509_add_ext(certificate, host, -1) &&
                X509_set_version(certificate, X509_VERSION_3) &&
                ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
                X509_NAME_add_entry_by_NID(name, NID_commonName, V_ASN1_UTF8STRING,
                                           (const unsigned char *)"localhost", -1, -1, 0) &&
                X509_set_subject_name(certificate, name) &&
                X509_set_issuer_name(certificate, name) &&
                ASN1_TIME_set_string(X509_getm_notBefore(certificate), "700101000000Z") &&
                ASN1_TIME_set_string(X509_getm_notAfter(certificate), "99991231235959Z");
    X509_EXTENSION_free(host);
    X509_NAME_free(name);
    return done;
}

bool stack__rpc_certificate_write(stack__buffer *out, OSSL_LIB_CTX *library, EVP_PKEY *key)
{
    X509 *certificate = X509_new_ex(library, NULL);
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    unsigned char *der = NULL;
    int length = 0;
    bool done =
        certificate && signer && describe(certificate) && set_public_key(certificate, key) &&
        EVP_DigestSignInit_ex(signer, NULL, "SHA256", library, NULL, key, NULL) == 1 &&
        X509_sign_ctx(certificate, signer) > 0 && (length = i2d_X509(certificate, &der)) > 0 &&
        stack__buffer_append(out, der, (size_t)length);
    OPENSSL_free(der);
    EVP_MD_CTX_free(signer);
    X509_free(certificate);
    return done;
}
