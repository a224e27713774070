/* What we use of Apple's Security and CoreFoundation frameworks. They are loaded at the first TLS
 * request, so a build needs no SDK from Apple and a launch does not pay for them. */
#ifndef STACK_UTIL_OS_DARWIN_SECURITY_H
#define STACK_UTIL_OS_DARWIN_SECURITY_H

#include <stdbool.h>
#include <stdint.h>

typedef const void *stack__cf_object;

/* Each member has Apple's name. What a Copy or a Create gives must be released. */
typedef struct stack__security {
    int32_t (*SecTrustSettingsCopyCertificates)(uint32_t domain, stack__cf_object *array);
    int32_t (*SecTrustSettingsCopyTrustSettings)(stack__cf_object certificate, uint32_t domain,
                                                 stack__cf_object *array);
    stack__cf_object (*SecCertificateCopyData)(stack__cf_object certificate);
    stack__cf_object (*SecPolicyCopyProperties)(stack__cf_object policy);
    const stack__cf_object *kSecPolicyOid, *kSecPolicyAppleSSL;

    long (*CFArrayGetCount)(stack__cf_object array);
    stack__cf_object (*CFArrayGetValueAtIndex)(stack__cf_object array, long index);
    const unsigned char *(*CFDataGetBytePtr)(stack__cf_object data);
    long (*CFDataGetLength)(stack__cf_object data);
    stack__cf_object (*CFDictionaryGetValue)(stack__cf_object dictionary, stack__cf_object key);
    unsigned char (*CFEqual)(stack__cf_object one, stack__cf_object other);
    unsigned char (*CFNumberGetValue)(stack__cf_object number, long type, void *value);
    void (*CFRelease)(stack__cf_object object);
    stack__cf_object (*CFStringCreateWithCString)(stack__cf_object allocator, const char *text,
                                                  uint32_t encoding);
} stack__security;

/* False if any is missing. The frameworks stay loaded. */
bool stack__security_load(stack__security *api);

#endif
