/* The Keychain's authorities. The user's trust settings come before the administrator's, and those
 * before Apple's list of roots: the first to speak of a certificate decides. */
#include "util/base/text.h"
#include "util/os/certificates.h"
#include "util/os/common/pem.h"
#include "util/os/darwin/security.h"

/* Apple's values. */
enum {
    DOMAIN_USER = 0,
    DOMAIN_ADMIN = 1,
    DOMAIN_SYSTEM = 2,
    RESULT_TRUST_ROOT = 1,
    RESULT_TRUST_AS_ROOT = 2,
    RESULT_UNSPECIFIED = 4,
    NUMBER_INT32 = 3,
    ENCODING_UTF8 = 0x08000100
};

typedef enum verdict {
    UNDECIDED,
    TRUSTED,
    DISTRUSTED
} verdict;

typedef struct keychain {
    stack__security api;
    stack__buffer *trusted;
    stack__buffer decided; /* The PEM of those that the settings trust or distrust. */
} keychain;

static stack__cf_object member(const keychain *chain, stack__cf_object setting, const char *name)
{
    stack__cf_object key = chain->api.CFStringCreateWithCString(NULL, name, ENCODING_UTF8);
    chain->trusted->failed |= !key;
    if (!key)
        return NULL;
    stack__cf_object value = chain->api.CFDictionaryGetValue(setting, key);
    chain->api.CFRelease(key);
    return value;
}

static bool is_for_tls(const keychain *chain, stack__cf_object setting)
{
    const stack__security *api = &chain->api;
    stack__cf_object policy = member(chain, setting, "kSecTrustSettingsPolicy");
    if (!policy)
        return true;
    stack__cf_object properties = api->SecPolicyCopyProperties(policy);
    if (!properties)
        return false;
    stack__cf_object kind = api->CFDictionaryGetValue(properties, *api->kSecPolicyOid);
    bool matches = kind && api->CFEqual(kind, *api->kSecPolicyAppleSSL);
    api->CFRelease(properties);
    return matches;
}

static verdict judge_setting(const keychain *chain, stack__cf_object setting)
{
    int32_t result = RESULT_TRUST_ROOT;
    stack__cf_object number = member(chain, setting, "kSecTrustSettingsResult");
    if (number && !chain->api.CFNumberGetValue(number, NUMBER_INT32, &result))
        return DISTRUSTED;
    if (result == RESULT_UNSPECIFIED || !is_for_tls(chain, setting))
        return UNDECIDED;
    if (result != RESULT_TRUST_ROOT && result != RESULT_TRUST_AS_ROOT)
        return DISTRUSTED;
    /* What is trusted for one host or one application must not be trusted for all. */
    bool is_limited = member(chain, setting, "kSecTrustSettingsPolicyString") ||
                      member(chain, setting, "kSecTrustSettingsApplication");
    return is_limited ? UNDECIDED : TRUSTED;
}

static verdict judge(const keychain *chain, stack__cf_object certificate, uint32_t domain)
{
    const stack__security *api = &chain->api;
    stack__cf_object settings = NULL;
    if (domain == DOMAIN_SYSTEM)
        return TRUSTED;
    if (api->SecTrustSettingsCopyTrustSettings(certificate, domain, &settings) != 0 || !settings)
        return DISTRUSTED;
    /* An empty list means "always trust". */
    long count = api->CFArrayGetCount(settings);
    verdict found = count == 0 ? TRUSTED : UNDECIDED;
    for (long i = 0; i < count && found == UNDECIDED; i++)
        found = judge_setting(chain, api->CFArrayGetValueAtIndex(settings, i));
    api->CFRelease(settings);
    return found;
}

static void add_certificate(keychain *chain, stack__cf_object certificate, uint32_t domain)
{
    const stack__security *api = &chain->api;
    stack__cf_object der = api->SecCertificateCopyData(certificate);
    if (!der)
        return;
    stack__buffer pem = {0};
    stack__pem_append(&pem, api->CFDataGetBytePtr(der), (size_t)api->CFDataGetLength(der));
    api->CFRelease(der);

    bool is_new = pem.length > 0 && !stack__text_find(stack__buffer_text(&chain->decided),
                                                      chain->decided.length, pem.data, pem.length);
    verdict found = is_new ? judge(chain, certificate, domain) : UNDECIDED;
    if (found != UNDECIDED && domain != DOMAIN_SYSTEM)
        stack__buffer_append(&chain->decided, pem.data, pem.length);
    if (found == TRUSTED)
        stack__buffer_append(chain->trusted, pem.data, pem.length);
    chain->trusted->failed |= pem.failed || chain->decided.failed;
    stack__buffer_free(&pem);
}

/* False if the domain has no settings, as is usual for all but Apple's. */
static bool add_domain(keychain *chain, uint32_t domain)
{
    const stack__security *api = &chain->api;
    stack__cf_object certificates = NULL;
    if (api->SecTrustSettingsCopyCertificates(domain, &certificates) != 0 || !certificates)
        return false;
    for (long i = 0; i < api->CFArrayGetCount(certificates); i++)
        add_certificate(chain, api->CFArrayGetValueAtIndex(certificates, i), domain);
    api->CFRelease(certificates);
    return true;
}

void stack__certificate_store_read(stack__certificate_store *store)
{
    keychain chain = {.trusted = &store->pem};
    if (!stack__security_load(&chain.api))
        return;
    add_domain(&chain, DOMAIN_USER);
    add_domain(&chain, DOMAIN_ADMIN);
    store->exists = add_domain(&chain, DOMAIN_SYSTEM);
    stack__buffer_free(&chain.decided);
}
