#include "tool/common/names.h"

#include <regex.h>
#include <string.h>

enum {
    MAX_NAME = 64,
    MAX_IDENTIFIER = 200,
    MAX_HOST = 255
};

#define NUMBER "(0|[1-9][0-9]{0,8})"
#define PRERELEASE_PART "(" NUMBER "|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
#define HOST_LABEL "[a-z0-9]([a-z0-9_-]*[a-z0-9])?"

static bool matches(const char *text, size_t limit, const char *pattern)
{
    regex_t compiled;
    if (strlen(text) > limit || regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

bool stack__is_version(const char *text)
{
    return matches(text, MAX_NAME,
                   "^" NUMBER "[.]" NUMBER "[.]" NUMBER "(-" PRERELEASE_PART "([.]" PRERELEASE_PART
                   ")*)?$");
}

bool stack__is_provider_name(const char *text)
{
    return matches(text, MAX_NAME, "^[a-z0-9]+(-[a-z0-9]+)*$");
}

bool stack__is_host(const char *text)
{
    return matches(text, MAX_HOST,
                   "^(" HOST_LABEL "([.]" HOST_LABEL ")*|\\[[0-9a-f:.]+])(:[0-9]{1,5})?$");
}

bool stack__is_platform(const char *text)
{
    return matches(text, MAX_NAME, "^[a-z0-9]+_[a-z0-9]+$");
}

bool stack__is_protocol(const char *text)
{
    return matches(text, MAX_NAME, "^" NUMBER "[.]" NUMBER "$");
}

bool stack__is_identifier(const char *text)
{
    return matches(text, MAX_IDENTIFIER, "^[A-Za-z0-9_][A-Za-z0-9_-]*$");
}

bool stack__provider_address_parse(stack__job *job, stack__provider_address *address,
                                   const char *text)
{
    stack__strings parts;
    *address = (stack__provider_address){.source = stack__job_lowercase(job, text)};
    if (!stack__strings_split(job, &parts, address->source, '/'))
        return false;
    if (parts.count < 2 || parts.count > 3 || (parts.count == 3 && !stack__is_host(parts.items[0])))
        return STACK__MISUSE(job,
                             "\"%s\" is not a provider address; write NAMESPACE/TYPE or "
                             "HOST/NAMESPACE/TYPE, such as acme/pets",
                             text);
    address->owner = parts.items[parts.count - 2];
    address->type = parts.items[parts.count - 1];
    if (!stack__is_provider_name(address->owner) || !stack__is_provider_name(address->type))
        return STACK__MISUSE(job,
                             "\"%s\" is not a provider address: the namespace and the type are "
                             "each up to %d letters, digits and single dashes between them",
                             text, MAX_NAME);
    if (stack__has_prefix(address->type, "terraform-"))
        return STACK__MISUSE(job,
                             "the type in \"%s\" must not start with \"terraform-\"; the type "
                             "of " STACK__PROVIDER_PREFIX "pets is pets",
                             text);
    if (parts.count == 3)
        return stack__strings_add(job, &address->hosts, parts.items[0]);
    return stack__strings_add(job, &address->hosts, "registry.terraform.io") &&
           stack__strings_add(job, &address->hosts, "registry.opentofu.org");
}

const char *stack__module_address_parse(stack__job *job, const char *text)
{
    const char *address = stack__job_lowercase(job, text);
    if (matches(address, MAX_IDENTIFIER,
                "^([a-z0-9]([a-z0-9_-]{0,62}[a-z0-9])?/){2}[a-z0-9]{1,64}$"))
        return address;
    stack__job_set_misuse(job,
                          "\"%s\" is not a module address; write NAMESPACE/NAME/SYSTEM without a "
                          "host, such as acme/install-stack/gcp",
                          text);
    return NULL;
}

const char *stack__version_parse(stack__job *job, const char *text)
{
    const char *version = text + (text[0] == 'v');
    if (stack__is_version(version))
        return version;
    stack__job_set_misuse(job,
                          "\"%s\" is not a version; write MAJOR.MINOR.PATCH, such as 1.2.0 or "
                          "1.2.0-rc.1, without a \"+\" part",
                          text);
    return NULL;
}

const char *stack__hcl_quote(stack__job *job, const char *text)
{
    stack__buffer out = {0};
    stack__buffer_byte(&out, '"');
    for (const char *at = text; *at; at++) {
        if (*at == '"' || *at == '\\')
            stack__buffer_format(&out, "\\%c", *at);
        else if ((unsigned char)*at < ' ' || (*at == '$' && at[1] == '{'))
            stack__buffer_format(&out, "\\u%04x", (unsigned)*at);
        else
            stack__buffer_byte(&out, *at);
    }
    stack__buffer_byte(&out, '"');
    return stack__job_take(job, &out).data;
}
