#include "plugin/rpc/tls.h"

#include "plugin/rpc/certificate.h"

#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <string.h>

bool stack__rpc_tls_trust(stack__rpc_tls *tls, const char *pem)
{
    /* OpenSSL's clean-up at exit keeps the host waiting, and is unsafe beside a stuck worker. */
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);

    char *name = NULL, *headers = NULL;
    BIO *text = BIO_new_mem_buf(pem, -1);
    bool found = text &&
                 PEM_read_bio(text, &name, &headers, &tls->host_certificate,
                              &tls->host_certificate_length) &&
                 strcmp(name, PEM_STRING_X509) == 0;
    OPENSSL_free(name);
    OPENSSL_free(headers);
    BIO_free(text);
    return found;
}

bool stack__rpc_tls_identify(stack__rpc_tls *tls)
{
    /* A library context of our own has the built-in algorithms, whatever openssl.cnf says. */
    tls->library = OSSL_LIB_CTX_new();
    if (tls->library)
        tls->key = EVP_PKEY_Q_keygen(tls->library, NULL, "EC", "P-256");
    return tls->key && stack__rpc_certificate_write(&tls->certificate, tls->library, tls->key);
}

/* Stands in for chain building. TLS itself proves that the peer holds the certificate's key. */
static int is_host_certificate(X509_STORE_CTX *store, void *argument)
{
    const stack__rpc_tls *tls = argument;
    unsigned char *presented = NULL;
    int length = i2d_X509(X509_STORE_CTX_get0_cert(store), &presented);
    bool same = length > 0 && length == tls->host_certificate_length &&
                memcmp(presented, tls->host_certificate, (size_t)length) == 0;
    OPENSSL_free(presented);
    if (!same)
        X509_STORE_CTX_set_error(store, X509_V_ERR_CERT_REJECTED);
    return same;
}

static int select_http2(SSL *ssl, const unsigned char **chosen, unsigned char *chosen_length,
                        const unsigned char *offers, unsigned length, void *argument)
{
    (void)ssl, (void)argument;
    for (unsigned at = 0; at + 3 <= length; at += 1u + offers[at]) {
        if (memcmp(offers + at, "\2h2", 3) == 0) {
            *chosen = offers + at + 1;
            *chosen_length = 2;
            return SSL_TLSEXT_ERR_OK;
        }
    }
    return SSL_TLSEXT_ERR_ALERT_FATAL;
}

/* Every choice is stated, since openssl.cnf sets the defaults even here. A key exchange on
 * P-384 or P-521 would cost more than all the rest of a launch. */
static bool choose_algorithms(SSL_CTX *context)
{
    int groups[] = {NID_X25519, NID_X9_62_prime256v1};
    char signatures[] = "ecdsa_secp256r1_sha256:ecdsa_secp384r1_sha384:"
                        "ecdsa_secp521r1_sha512:ed25519:rsa_pss_rsae_sha256";
    static const char suites[] =
        "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256";
    SSL_CTX_set_security_level(context, 2);
    return SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) &&
           SSL_CTX_set_max_proto_version(context, 0) && SSL_CTX_set_ciphersuites(context, suites) &&
           SSL_CTX_set1_groups(context, groups, STACK__COUNT(groups)) &&
           SSL_CTX_set1_sigalgs_list(context, signatures);
}

static bool use_identity(stack__rpc_tls *tls)
{
    return SSL_CTX_use_certificate_ASN1(tls->context, (int)tls->certificate.length,
                                        (const unsigned char *)tls->certificate.data) &&
           SSL_CTX_use_PrivateKey(tls->context, tls->key);
}

static bool make_context(stack__rpc_tls *tls)
{
    SSL_CTX *context = tls->context = SSL_CTX_new_ex(tls->library, NULL, TLS_server_method());
    if (!context)
        return false;
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);
    SSL_CTX_set_cert_verify_callback(context, is_host_certificate, tls);
    SSL_CTX_set_alpn_select_cb(context, select_http2, NULL);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_options(context, SSL_OP_NO_TICKET | SSL_OP_CLEANSE_PLAINTEXT);
    SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN | SSL_MODE_ENABLE_PARTIAL_WRITE);
    SSL_CTX_set_read_ahead(context, 1);
    return SSL_CTX_set_app_data(context, tls->library) && SSL_CTX_set_num_tickets(context, 0) &&
           choose_algorithms(context) && use_identity(tls);
}

/* OpenSSL looks a few names up in the thread's default library context, whichever it was given.
 * Setting that one up too would add a tenth to a launch, so ours stands in for a moment. */
bool stack__rpc_tls_prepare(stack__rpc_tls *tls)
{
    OSSL_LIB_CTX *usual = OSSL_LIB_CTX_set0_default(tls->library);
    bool made = make_context(tls);
    OSSL_LIB_CTX_set0_default(usual);
    return made;
}

int stack__rpc_tls_accept(SSL *ssl)
{
    OSSL_LIB_CTX *usual = OSSL_LIB_CTX_set0_default(SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl)));
    int result = SSL_accept(ssl);
    OSSL_LIB_CTX_set0_default(usual);
    return result;
}

void stack__rpc_tls_free(stack__rpc_tls *tls)
{
    SSL_CTX_free(tls->context);
    EVP_PKEY_free(tls->key);
    OSSL_LIB_CTX_free(tls->library);
    OPENSSL_free(tls->host_certificate);
    stack__buffer_free(&tls->certificate);
}
