/* Stands in for Apple's Security framework. It aborts on an object of the wrong type or one that
 * was released, and at exit if one was not.
 *
 * KEYCHAIN has a line for each certificate: DOMAIN DER-FILE SETTING... A setting is NAME=VALUE,...
 * with the names that follow "kSecTrustSettings", or "unreadable". Without KEYCHAIN the framework
 * is missing. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ITEMS = 32,
    MAX_BYTES = 4096,
    MAX_OBJECTS = 4096,
    NO_TRUST_SETTINGS = -25263,
    INVALID_TRUST_SETTINGS = -25262
};

typedef enum type {
    RELEASED,
    ARRAY,
    CERTIFICATE,
    DATA,
    DICTIONARY,
    NUMBER,
    POLICY,
    STRING
} type;

typedef struct object {
    type type;
    long count; /* Of items or of bytes. */
    uint32_t domain;
    struct object *items[MAX_ITEMS]; /* In a dictionary, each key is followed by its value. */
    char bytes[MAX_BYTES];
} object;

static object objects[MAX_OBJECTS];
static size_t used, owed;
static object oid = {STRING, .bytes = "oid"}, ssl = {STRING, .bytes = "ssl"};
const object *const kSecPolicyOid = &oid, *const kSecPolicyAppleSSL = &ssl;

static void require(int condition)
{
    if (!condition)
        abort();
}

static object *make(type kind, const char *text)
{
    require(used < MAX_OBJECTS);
    objects[used].type = kind;
    snprintf(objects[used].bytes, MAX_BYTES, "%s", text);
    return &objects[used++];
}

static object *give(object *made)
{
    owed++;
    return made;
}

static object *as(type kind, object *given)
{
    require(given && given->type == kind);
    return given;
}

static void add(object *list, object *item)
{
    require(list->count < MAX_ITEMS);
    list->items[list->count++] = item;
}

__attribute__((destructor)) static void check_releases(void)
{
    require(owed == 0);
}

void *dlopen(const char *path, int flags)
{
    void *(*real)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
    int is_ours = path && getenv("KEYCHAIN") &&
                  !strcmp(path, "/System/Library/Frameworks/Security.framework/Security");
    return real(is_ours ? getenv("LD_PRELOAD") : path, flags);
}

int32_t SecTrustSettingsCopyCertificates(uint32_t domain, object **array)
{
    static const char *const names[] = {"user ", "admin ", "system "};
    require(domain < 3);
    object *found = make(ARRAY, "");
    char *rest = make(STRING, getenv("KEYCHAIN"))->bytes;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, names[domain], strlen(names[domain])) != 0)
            continue;
        object *certificate = make(CERTIFICATE, line + strlen(names[domain]));
        certificate->domain = domain;
        add(found, certificate);
    }
    if (!found->count)
        return NO_TRUST_SETTINGS;
    *array = give(found);
    return 0;
}

static object *parse_setting(char *text)
{
    object *setting = make(DICTIONARY, "");
    for (char *value; (value = strsep(&text, ","));) {
        const char *name = strsep(&value, "=");
        object *key = make(STRING, "");
        snprintf(key->bytes, MAX_BYTES, "kSecTrustSettings%s", name);
        add(setting, key);
        add(setting, make(!strcmp(name, "Result")   ? NUMBER
                          : !strcmp(name, "Policy") ? POLICY
                                                    : STRING,
                          value ? value : ""));
    }
    return setting;
}

int32_t SecTrustSettingsCopyTrustSettings(object *certificate, uint32_t domain, object **array)
{
    require(as(CERTIFICATE, certificate)->domain == domain);
    object *found = make(ARRAY, "");
    char *rest = make(STRING, certificate->bytes)->bytes;
    strsep(&rest, " ");
    for (char *word; (word = strsep(&rest, " "));) {
        if (!strcmp(word, "unreadable"))
            return INVALID_TRUST_SETTINGS;
        add(found, parse_setting(word));
    }
    *array = give(found);
    return 0;
}

object *SecCertificateCopyData(object *certificate)
{
    char *rest = make(STRING, as(CERTIFICATE, certificate)->bytes)->bytes;
    FILE *file = fopen(strsep(&rest, " "), "rb");
    require(file != NULL);
    object *data = make(DATA, "");
    data->count = (long)fread(data->bytes, 1, MAX_BYTES, file);
    fclose(file);
    return give(data);
}

object *SecPolicyCopyProperties(object *policy)
{
    object *properties = make(DICTIONARY, "");
    add(properties, &oid);
    add(properties, make(STRING, as(POLICY, policy)->bytes));
    return give(properties);
}

long CFArrayGetCount(object *array)
{
    return as(ARRAY, array)->count;
}

object *CFArrayGetValueAtIndex(object *array, long index)
{
    require(index >= 0 && index < CFArrayGetCount(array));
    return array->items[index];
}

const char *CFDataGetBytePtr(object *data)
{
    return as(DATA, data)->bytes;
}

long CFDataGetLength(object *data)
{
    return as(DATA, data)->count;
}

unsigned char CFEqual(object *one, object *other)
{
    return !strcmp(as(STRING, one)->bytes, as(STRING, other)->bytes);
}

object *CFDictionaryGetValue(object *dictionary, object *key)
{
    for (long i = 0; i < as(DICTIONARY, dictionary)->count; i += 2)
        if (CFEqual(dictionary->items[i], key))
            return dictionary->items[i + 1];
    return NULL;
}

unsigned char CFNumberGetValue(object *number, long kind, int32_t *value)
{
    require(kind == 3);
    *value = (int32_t)strtol(as(NUMBER, number)->bytes, NULL, 10);
    return 1;
}

object *CFStringCreateWithCString(object *allocator, const char *text, uint32_t encoding)
{
    require(!allocator && encoding == 0x08000100);
    return give(make(STRING, text));
}

void CFRelease(object *released)
{
    require(released && released->type != RELEASED && owed > 0);
    owed--;
    memset(released, 0, sizeof *released);
}
