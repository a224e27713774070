#include "util/os/darwin/security.h"

#include <dlfcn.h>
#include <string.h>

#define LOAD(name) load(&api->name, framework, #name)

/* Copied, since C has no cast from an object's address to a function's. */
static bool load(void *member, void *framework, const char *name)
{
    void *address = dlsym(framework, name);
    memcpy(member, &address, sizeof address);
    return address;
}

bool stack__security_load(stack__security *api)
{
    /* dlsym also searches CoreFoundation, which this depends on. */
    void *framework =
        dlopen("/System/Library/Frameworks/Security.framework/Security", RTLD_LAZY | RTLD_LOCAL);
    return framework && LOAD(SecTrustSettingsCopyCertificates) &&
           LOAD(SecTrustSettingsCopyTrustSettings) && LOAD(SecCertificateCopyData) &&
           LOAD(SecPolicyCopyProperties) && LOAD(kSecPolicyOid) && LOAD(kSecPolicyAppleSSL) &&
           LOAD(CFArrayGetCount) && LOAD(CFArrayGetValueAtIndex) && LOAD(CFDataGetBytePtr) &&
           LOAD(CFDataGetLength) && LOAD(CFDictionaryGetValue) && LOAD(CFEqual) &&
           LOAD(CFNumberGetValue) && LOAD(CFRelease) && LOAD(CFStringCreateWithCString);
}
