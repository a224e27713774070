#include "os/environment.h"

#include "base/text.h"

#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some headers have it. */

const char stack__home_variable[] = "HOME";
const char stack__list_separator[] = ":";

const char stack__system_certificate_folder[] = "/etc/ssl/certs";
const char *const stack__system_certificate_files[] = {
    "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Alpine */
    "/etc/pki/tls/certs/ca-bundle.crt",                  /* Red Hat */
    "/etc/ssl/ca-bundle.pem",                            /* SUSE */
    "/etc/pki/tls/cacert.pem",                           /* OpenELEC */
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Red Hat */
    "/etc/ssl/cert.pem",                                 /* Alpine, BSD */
    NULL,
};

const char *stack__env(const char *name)
{
    const char *value = getenv(name);
    return stack__is_blank(value) ? NULL : value;
}

const char *const *stack__env_all(void)
{
    return (const char *const *)environ;
}

size_t stack__env_string_limit(void)
{
    return 32 * (size_t)sysconf(_SC_PAGESIZE) - 1;
}

long stack__process_id(void)
{
    return getpid();
}

const char *stack__temporary_folder(void)
{
    const char *chosen = stack__env("TMPDIR");
    return chosen ? chosen : "/tmp";
}

bool stack__settings_folder(stack__buffer *path)
{
    const char *chosen = stack__env("XDG_CONFIG_HOME"), *home = stack__env(stack__home_variable);
    if (chosen && chosen[0] == '/')
        stack__buffer_string(path, chosen);
    else if (home)
        stack__buffer_format(path, "%s/.config", home);
    else
        return false;
    return true;
}

static void in_locale(int categories, const char *name, void (*work)(void *context), void *context)
{
    locale_t chosen = newlocale(categories, name, (locale_t)0), before = uselocale(chosen);
    work(context);
    uselocale(before);
    if (chosen)
        freelocale(chosen);
}

void stack__in_plain_locale(void (*work)(void *context), void *context)
{
    in_locale(LC_ALL_MASK, "C", work, context);
}

void stack__in_utf8_locale(void (*work)(void *context), void *context)
{
    in_locale(LC_CTYPE_MASK, "C.UTF-8", work, context);
}
