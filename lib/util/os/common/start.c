/* What each of our executables sets up before main(). No library has this file. */
#include "util/os/environment.h"

/* libcurl, GnuTLS and some builds of OpenSSL would write the keys of every TLS session to that
 * file. Some look for it only at a handshake, so it stays hidden for good. */
__attribute__((constructor)) static void keep_session_keys_in(void)
{
    stack__env_withhold("SSLKEYLOGFILE");
}
