/* What a static executable must set up before main(), so that it behaves the same on any host. */
#include <nss.h>
#include <openssl/crypto.h>

/* NULL in a program that does not use OpenSSL, which then stays small. */
#pragma weak OPENSSL_init_crypto

__attribute__((constructor)) static void ignore_host_modules(void)
{
    /* A host's nsswitch.conf may name modules such as myhostname or sss. Loading one would bring
     * the host's C library into a process that has its own; "files" and "dns" are built in. */
    __nss_configure_lookup("hosts", "files dns");
    __nss_configure_lookup("passwd", "files");

    /* Likewise its openssl.cnf may demand a module, such as FIPS. No clean-up at exit, since a
     * thread may still be at work then. */
    if (OPENSSL_init_crypto)
        OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, NULL);
}
