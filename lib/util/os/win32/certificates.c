/* libcurl can read the stores itself, but before 8.5 it leaves out the intermediate authorities,
 * and from then on it trusts whatever is among them. Windows keeps any certificate there that it
 * has come across, so each must be shown to lead to a trusted root. */
#include "util/os/certificates.h"

#include "util/os/common/pem.h"

#include <windows.h>
/* After windows.h, whose types it uses. */
#include <wincrypt.h>

/* Windows builds the chain, from what it has at hand. That also applies the dates, the purposes
 * that an authority is limited to, and the store of untrusted certificates. */
static bool is_trusted(const CERT_CONTEXT *certificate)
{
    char server[] = szOID_PKIX_KP_SERVER_AUTH, *purposes[] = {server};
    CERT_CHAIN_PARA wanted = {.cbSize = sizeof wanted,
                              .RequestedUsage = {USAGE_MATCH_TYPE_AND, {1, purposes}}};
    const CERT_CHAIN_CONTEXT *chain;
    if (!CertGetCertificateChain(NULL, certificate, NULL, NULL, &wanted,
                                 CERT_CHAIN_CACHE_ONLY_URL_RETRIEVAL |
                                     CERT_CHAIN_DISABLE_AUTH_ROOT_AUTO_UPDATE,
                                 NULL, &chain))
        return false;
    bool trusted = chain->TrustStatus.dwErrorStatus == CERT_TRUST_NO_ERROR;
    CertFreeCertificateChain(chain);
    return trusted;
}

/* The user's store includes the machine's and those of group policy. */
static void add_trusted(stack__buffer *pem, const wchar_t *name)
{
    HCERTSTORE opened =
        CertOpenStore(CERT_STORE_PROV_SYSTEM_W, 0, 0,
                      CERT_SYSTEM_STORE_CURRENT_USER | CERT_STORE_READONLY_FLAG, name);
    if (!opened)
        return;
    for (const CERT_CONTEXT *each = NULL; (each = CertEnumCertificatesInStore(opened, each));)
        if (is_trusted(each))
            stack__pem_append(pem, each->pbCertEncoded, each->cbCertEncoded);
    CertCloseStore(opened, 0);
}

void stack__certificate_store_read(stack__certificate_store *store)
{
    add_trusted(&store->pem, L"ROOT");
    add_trusted(&store->pem, L"CA");
    store->has_intermediates = store->exists = true;
}
