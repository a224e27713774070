#include "stackctl/common/names.h"

#include <string.h>

enum {
    MAX_NAME = 64,
    MAX_IDENTIFIER = 200,
    MAX_HOST = 255
};

#define LOWER_WORD STACK__LOWER_CASE STACK__DIGITS

typedef bool part_test(const char *part, size_t length);

/* How many parts `separator` divides the text into; 0 if one fails the test. */
static size_t count_parts(const char *text, size_t length, char separator, part_test *is_valid)
{
    const char *next = memchr(text, separator, length);
    size_t first = next ? (size_t)(next - text) : length;
    if (first == 0 || !is_valid(text, first))
        return 0;
    size_t rest = next ? count_parts(next + 1, length - first - 1, separator, is_valid) : 0;
    return next && !rest ? 0 : 1 + rest;
}

static bool is_number(const char *part, size_t length)
{
    return strspn(part, STACK__DIGITS) >= length && length <= 9 && (*part != '0' || length == 1);
}

static bool is_prerelease(const char *part, size_t length)
{
    return strspn(part, STACK__DIGITS) >= length
               ? is_number(part, length)
               : strspn(part, STACK__LETTERS STACK__DIGITS "-") >= length;
}

static bool is_word(const char *part, size_t length)
{
    return strspn(part, LOWER_WORD) >= length;
}

static bool is_label(const char *part, size_t length)
{
    return strspn(part, LOWER_WORD "_-") >= length && is_word(part, 1) &&
           is_word(part + length - 1, 1);
}

static bool is_short_label(const char *part, size_t length)
{
    return length <= MAX_NAME && is_label(part, length);
}

static size_t count_name_parts(const char *text, char separator, part_test *is_valid)
{
    return strlen(text) <= MAX_NAME ? count_parts(text, strlen(text), separator, is_valid) : 0;
}

bool is_semantic_version(const char *text)
{
    size_t core = strcspn(text, "-");
    return strlen(text) <= MAX_NAME && count_parts(text, core, '.', is_number) == 3 &&
           (!text[core] || count_name_parts(text + core + 1, '.', is_prerelease));
}

bool is_provider_name(const char *text)
{
    return count_name_parts(text, '-', is_word) > 0;
}

bool is_host(const char *text)
{
    bool bracketed = *text == '[';
    size_t name = bracketed ? 1 + strspn(text + 1, STACK__DIGITS "abcdef:.") : strcspn(text, ":");
    if (strlen(text) > MAX_HOST ||
        (bracketed ? name == 1 || text[name] != ']' : !count_parts(text, name, '.', is_label)))
        return false;
    const char *port = text + name + bracketed;
    return !*port || (*port == ':' && port[1] && strlen(port) <= strlen(":65535") &&
                      stack__text_has_only(port + 1, STACK__DIGITS));
}

bool is_platform(const char *text)
{
    return count_name_parts(text, '_', is_word) == 2;
}

bool is_protocol(const char *text)
{
    return count_name_parts(text, '.', is_number) == 2;
}

bool is_identifier(const char *text)
{
    return *text && *text != '-' && strlen(text) <= MAX_IDENTIFIER &&
           stack__text_has_only(text, STACK__LETTERS STACK__DIGITS "_-");
}

bool provider_address_parse(job_context *job, provider_address *address, const char *text)
{
    string_list parts;
    *address = (provider_address){.source = job_lowercase(job, text)};
    if (!strings_split(job, &parts, address->source, '/'))
        return false;
    if (parts.count < 2 || parts.count > 3 || (parts.count == 3 && !is_host(parts.items[0])))
        return JOB_MISUSE(job,
                          "\"%s\" is not a provider address; write NAMESPACE/TYPE or "
                          "HOST/NAMESPACE/TYPE, such as acme/pets",
                          text);
    address->owner = parts.items[parts.count - 2];
    address->type = parts.items[parts.count - 1];
    if (!is_provider_name(address->owner) || !is_provider_name(address->type))
        return JOB_MISUSE(job,
                          "\"%s\" is not a provider address: the namespace and the type are "
                          "each up to %d letters, digits and single dashes between them",
                          text, MAX_NAME);
    if (stack__text_has_prefix(address->type, "terraform-"))
        return JOB_MISUSE(job,
                          "the type in \"%s\" must not start with \"terraform-\"; the type "
                          "of " PROVIDER_PREFIX "pets is pets",
                          text);
    if (parts.count == 3)
        return strings_add(job, &address->hosts, parts.items[0]);
    if (!strings_add(job, &address->hosts, TERRAFORM_HOST))
        return false;
    return strings_add(job, &address->hosts, OPENTOFU_HOST);
}

const char *module_address_parse(job_context *job, const char *text)
{
    const char *address = job_lowercase(job, text);
    if (strlen(address) <= MAX_IDENTIFIER &&
        count_parts(address, strlen(address), '/', is_short_label) == 3 &&
        stack__text_has_only(strrchr(address, '/') + 1, LOWER_WORD))
        return address;
    job_fail(job, JOB_MISUSED,
             "\"%s\" is not a module address; write NAMESPACE/NAME/SYSTEM without a "
             "host, such as acme/install-stack/gcp",
             text);
    return NULL;
}

const char *version_parse(job_context *job, const char *text)
{
    const char *version = text + (text[0] == 'v');
    if (is_semantic_version(version))
        return version;
    job_fail(job, JOB_MISUSED,
             "\"%s\" is not a version; write MAJOR.MINOR.PATCH, such as 1.2.0 or "
             "1.2.0-rc.1, without a \"+\" part",
             text);
    return NULL;
}
