/* What a static executable must settle before main(), so that it behaves the same on any host. */
#include <nss.h>

/* A host's nsswitch.conf may name modules such as myhostname or sss. Loading one would bring the
 * host's C library into a process that already has its own; "files" and "dns" are built in.
 *
 * The host's openssl.cnf needs no step here: this build's OpenSSL never loads one by itself. */
__attribute__((constructor)) static void use_built_in_lookups(void)
{
    __nss_configure_lookup("hosts", "files dns");
    __nss_configure_lookup("passwd", "files");
    __nss_configure_lookup("group", "files");
}
