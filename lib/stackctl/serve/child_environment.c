#include "stackctl/serve/child_environment.h"

#include "stackctl/common/files.h"
#include "util/os/environment.h"

#include <string.h>

/* These are for the user's usual control plane. GitHub's ACTIONS_ID_TOKEN_* stay: ours are tried
 * before them, and a cloud's provider may need them. */
static const char *const withheld[] = {
    "NUON_API_TOKEN",        "NUON_API_TOKEN_FILE",  "NUON_OIDC_TOKEN", "NUON_OIDC_TOKEN_FILE",
    "NUON_OIDC_AUDIENCE",    "NUON_PHONE_HOME_ID",   "NUON_PROXY_URL",  "NUON_CA_FILE",
    "NUON_CLIENT_CERT_FILE", "NUON_CLIENT_KEY_FILE",
};

/* Either of `names` may be followed by "=" and a value. */
static bool is_among(const char *variable, const char *const *names, size_t count)
{
    size_t length = strcspn(variable, "=");
    for (size_t i = 0; i < count; i++)
        if (strcspn(names[i], "=") == length &&
            (stack__env_ignores_case ? stack__text_equal_nocase(names[i], variable, length)
                                     : memcmp(names[i], variable, length) == 0))
            return true;
    return false;
}

static void set(job_context *job, string_list *variables, const char *name, const char *value)
{
    if (value && !is_among(name, variables->items, variables->count))
        strings_add(job, variables, job_format(job, "%s=%s", name, value));
}

/* Our clients reach loopback directly, but curl does not. Programs differ in which of the two
 * spellings they read first, so a new one must not hide the user's. */
static void bypass_proxies(job_context *job, string_list *variables, const char *host)
{
    static const char *const names[] = {"NO_PROXY", "no_proxy"};
    for (size_t i = 0; i < STACK__COUNT(names); i++) {
        const char *list =
            stack__env_get(names[i]) ? stack__env_get(names[i]) : stack__env_get(names[!i]);
        if (list && strcmp(list, "*") != 0)
            list = job_format(job, "%s,%s", list, host);
        set(job, variables, names[i], list ? list : host);
    }
}

static void set_address(job_context *job, string_list *variables, const http_server *httpd)
{
    /* Not every system connects to the address that stands for all of them. */
    const char *host = strcmp(httpd->host, "0.0.0.0") == 0 ? "127.0.0.1"
                       : strcmp(httpd->host, "::") == 0    ? "::1"
                                                           : httpd->host;
    bool is_ipv6 = strchr(host, ':');
    set(job, variables, "NUON_API_URL",
        job_format(job, "%s://%s%s%s%s", httpd->cert_pem ? "https" : "http", is_ipv6 ? "[" : "",
                   host, is_ipv6 ? "]" : "", strrchr(httpd->url, ':')));
    bypass_proxies(job, variables, host);
}

static bool set_credentials(job_context *job, string_list *variables, const control_plane *plane,
                            const char *org_id)
{
    bool uses_oidc = !plane->api_tokens.file && !plane->api_tokens.text;
    const char *token = token_list_first(job, uses_oidc ? &plane->oidc_tokens : &plane->api_tokens);
    set(job, variables, uses_oidc ? "NUON_OIDC_TOKEN" : "NUON_API_TOKEN", token);
    if (uses_oidc && (org_id || !stack__env_get("NUON_ORG_ID")))
        set(job, variables, "NUON_ORG_ID", org_id ? org_id : "local");
    return token;
}

const char *const *plane_variables(job_context *job, const control_plane *plane,
                                   const char *ca_file)
{
    string_list variables = {0};
    install_ids shared = installs_shared_ids(job, plane->installs);
    const char *database = real_path(job, plane->database);
    const char *const *inherited = stack__env_all();
    if (!(inherited || JOB_NO_MEMORY(job)) || !database ||
        !set_credentials(job, &variables, plane, shared.org_id))
        return NULL;
    set_address(job, &variables, &plane->httpd);
    set(job, &variables, "STACKCTL_DATABASE", database);
    set(job, &variables, "NUON_CA_FILE", ca_file);
    if (!stack__env_get("NUON_INSTALL_ID"))
        set(job, &variables, "NUON_INSTALL_ID", shared.install_id);

    for (size_t ours = variables.count; *inherited; inherited++)
        if (!is_among(*inherited, variables.items, ours) &&
            !is_among(*inherited, withheld, STACK__COUNT(withheld)))
            strings_add(job, &variables, *inherited);
    return strings_add(job, &variables, NULL) && !job->arena.failed ? variables.items : NULL;
}
