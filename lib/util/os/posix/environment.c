#include "util/os/environment.h"

#include "util/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some headers have it. */

const char stack__program_suffix[] = "";
const bool stack__env_ignores_case = false;
const char stack__env_home_variable[] = "HOME";
const char stack__env_list_separator[] = ":";

const char *const stack__system_certificate_folder = "/etc/ssl/certs";
const char *const stack__system_certificate_files[] = {
    "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Alpine */
    "/etc/pki/tls/certs/ca-bundle.crt",                  /* Red Hat */
    "/etc/ssl/ca-bundle.pem",                            /* SUSE */
    "/etc/pki/tls/cacert.pem",                           /* OpenELEC */
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Red Hat */
    "/usr/local/etc/ssl/cert.pem",                       /* FreeBSD */
    "/etc/ssl/cert.pem",                                 /* Alpine, macOS, BSD */
    NULL,
};
const char stack__system_certificate_advice[] =
#ifdef __APPLE__
    " An authority in the Keychain counts only if it is trusted for SSL with every host."
#endif
    "";

/* Linux limits each string, and the others only the sum of them all. */
#ifdef __linux__
#define STRING_LIMIT (32 * sysconf(_SC_PAGESIZE))
#else
#define STRING_LIMIT sysconf(_SC_ARG_MAX)
#endif

const char *stack__env_get(const char *name)
{
    const char *value = getenv(name);
    return stack__text_is_blank(value) ? NULL : value;
}

/* The list as it was before a variable was withheld, or NULL. */
static char **original;

const char *const *stack__env_all(void)
{
    return (const char *const *)(original ? original : environ);
}

void stack__env_withhold(const char *name)
{
    if (!getenv(name))
        return;
    size_t count = 0;
    while (environ[count])
        count++;
    /* The strings that a process starts with stay where they are. */
    original = calloc(count + 1, sizeof *original);
    if (original)
        memcpy(original, environ, count * sizeof *original);
    unsetenv(name);
}

size_t stack__env_string_limit(void)
{
    return (size_t)STRING_LIMIT - 1;
}

long stack__process_id(void)
{
    return getpid();
}

const char *stack__env_temporary_folder(void)
{
    const char *chosen = stack__env_get("TMPDIR");
    return chosen ? chosen : "/tmp";
}

bool stack__env_settings_folder(stack__buffer *path)
{
    const char *chosen = stack__env_get("XDG_CONFIG_HOME"),
               *home = stack__env_get(stack__env_home_variable);
    if (chosen && chosen[0] == '/')
        stack__buffer_string(path, chosen);
    else if (home)
        stack__buffer_format(path, "%s/.config", home);
    else
        return false;
    return true;
}
