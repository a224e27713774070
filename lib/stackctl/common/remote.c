#include "stackctl/common/remote.h"

#include "stackctl/cli/stop.h"
#include "stackctl/common/input.h"

#include <string.h>

#define USER_AGENT "stackctl/" STACK_BUILD_VERSION

const cli_option install_options[] = {
    {.name = "install-id", .value = "ID", .help = "The install.", .env = "NUON_INSTALL_ID"},
    {.name = "phone-home-id",
     .value = "ID",
     .help = "Use generation 1 of the API, where this id is the credential. Other users can see a "
             "command line, so prefer the variable or the file.",
     .env = "NUON_PHONE_HOME_ID"},
    {.name = "phone-home-id-file",
     .value = "FILE",
     .help = "Read the phone-home id from a file.",
     .flags = CLI_FILE},
    {0},
};

const cli_option network_options[] = {
    {.name = "api-url",
     .value = "URL",
     .help = "The control plane, without /v1. Default: $NUON_API_URL, else the hosted one."},
    {.name = "api-token-file",
     .value = "FILE",
     .help = "Read the bearer token from a file. Default: the token in $NUON_API_TOKEN, the file "
             "in $NUON_API_TOKEN_FILE, else OIDC.",
     .flags = CLI_FILE},
    {.name = "org-id", .value = "ID", .help = "The organisation, for OIDC. Default: $NUON_ORG_ID."},
    {.name = "oidc-token-file",
     .value = "FILE",
     .help = "Read an OIDC ID token from a file. Default: the token in $NUON_OIDC_TOKEN, the file "
             "in $NUON_OIDC_TOKEN_FILE, else GitHub Actions.",
     .flags = CLI_FILE},
    {.name = "ca-file",
     .value = "FILE",
     .help = "Trust only these PEM certificates. Default: $NUON_CA_FILE, else the system's and "
             "those in $SSL_CERT_FILE.",
     .flags = CLI_FILE},
    {.name = "client-cert-file",
     .value = "FILE",
     .help = "A PEM client certificate. Default: $NUON_CLIENT_CERT_FILE.",
     .flags = CLI_FILE},
    {.name = "client-key-file",
     .value = "FILE",
     .help = "Its key, if that is in another file. Default: $NUON_CLIENT_KEY_FILE.",
     .flags = CLI_FILE},
    {.name = "proxy-url",
     .value = "URL",
     .help = "A proxy for every request. Default: $NUON_PROXY_URL, else as $HTTPS_PROXY, "
             "$HTTP_PROXY and $NO_PROXY say."},
    {.name = "timeout-seconds",
     .value = "N",
     .help = "The limit for each attempt. Default: $NUON_TIMEOUT_SECONDS, else 10, or 60 for a "
             "report."},
    {.name = "max-retries",
     .value = "N",
     .help = "Attempts after the first. Default: $NUON_MAX_RETRIES, else 4."},
    {.name = "allow-http",
     .help = "Send credentials to an http:// URL that is not on loopback. Default: "
             "$NUON_ALLOW_HTTP."},
    {.name = "verbose", .help = "Log each request to standard error."},
    {0},
};

static const struct {
    const char *option;
    void (*set)(stack_client *client, const char *text);
} text_settings[] = {
    {"api-token-file", stack_client_set_api_token_file},
    {"org-id", stack_client_set_org_id},
    {"oidc-token-file", stack_client_set_oidc_token_file},
    {"ca-file", stack_client_set_ca_file},
    {"client-cert-file", stack_client_set_client_cert_file},
    {"client-key-file", stack_client_set_client_key_file},
    {"proxy-url", stack_client_set_proxy_url},
};

static job_failure failure_for(stack_status status)
{
    switch (status) {
    case STACK_ERROR_INVALID:
        return JOB_MISUSED;
    case STACK_ERROR_AUTH:
    case STACK_ERROR_NOT_FOUND:
    case STACK_ERROR_REFUSED:
        return JOB_REFUSED;
    case STACK_ERROR_DNS:
    case STACK_ERROR_NETWORK:
    case STACK_ERROR_TLS:
    case STACK_ERROR_TIMEOUT:
    case STACK_ERROR_SERVER:
        return JOB_UNREACHABLE;
    case STACK_ERROR_CANCELLED:
        return JOB_INTERRUPTED;
    default:
        return JOB_FAILED;
    }
}

bool remote_result(job_context *job, stack_status status, stack_error **error)
{
    if (status != STACK_OK)
        job_fail(job, failure_for(status), "%s", stack_error_message(*error));
    stack_error_free(*error);
    *error = NULL;
    return status == STACK_OK;
}

static void log_everything(void *job, stack_log_level level, const char *message)
{
    (void)level;
    job_note(job, "%s", message);
}

static void log_warnings(void *job, stack_log_level level, const char *message)
{
    if (level >= STACK_LOG_WARNING)
        log_everything(job, level, message);
}

/* libstack takes a blank setting as unset. From `--api-url "$UNSET"`, that would mean the hosted
 * control plane, or other credentials. */
static bool refuse_blank(job_context *job, const cli_args *args, const cli_option *options)
{
    for (const cli_option *option = options; option->name; option++)
        if (option->value && cli_given(args, option->name) &&
            stack__text_is_blank(cli_value(args, option->name)))
            return JOB_MISUSE(job, "--%s is empty or blank", option->name);
    return true;
}

static bool open_client(job_context *job, remote *self, const cli_args *args, int64_t retries)
{
    int64_t seconds = 0;
    if (!cli_integer(job, args, "timeout-seconds", 1, 3600, &seconds))
        return false;
    if (!cli_integer(job, args, "max-retries", 0, 100, &retries))
        return false;
    stack_client *client = self->client = stack_client_new(cli_value(args, "api-url"));
    for (size_t i = 0; i < STACK__COUNT(text_settings); i++)
        text_settings[i].set(client, cli_value(args, text_settings[i].option));
    if (seconds)
        stack_client_set_timeout_ms(client, seconds * 1000);
    if (retries >= 0)
        stack_client_set_max_retries(client, retries);
    if (cli_given(args, "allow-http"))
        stack_client_set_allow_http(client, true);
    stack_client_set_log(client, cli_given(args, "verbose") ? log_everything : log_warnings, job);
    stack_client_use_environment(client);
    stack_error *error = NULL;
    return remote_result(job, stack_client_check(client, &error), &error);
}

static bool set_phone_home_id(job_context *job, remote *self, const cli_args *args)
{
    const char *file = cli_input(args, "phone-home-id-file"),
               *id = cli_value(args, "phone-home-id");
    if (file && cli_given(args, "phone-home-id"))
        return JOB_MISUSE(job, "give --phone-home-id or --phone-home-id-file, not both");
    if (file && stack__text_is_blank(id = input_read_lines(job, file)))
        return JOB_FAIL(job, "%s is empty or blank", file);
    self->has_phone_home_id = id != NULL;
    stack_request_set_phone_home_id(self->request, id);
    return true;
}

bool remote_open(job_context *job, remote *self, const cli_args *args, int retries)
{
    const char *install_id = cli_value(args, "install-id");
    *self = (remote){.install_id = install_id ? job_trim(job, install_id) : NULL};
    if (!refuse_blank(job, args, install_options))
        return false;
    if (!refuse_blank(job, args, network_options))
        return false;
    if (!open_client(job, self, args, retries))
        return false;
    self->request = stack_request_new(self->client);
    stack_request_set_user_agent(self->request, USER_AGENT);
    stack_request_set_install_id(self->request, self->install_id);
    if (!set_phone_home_id(job, self, args))
        return false;
    if (!self->install_id && !self->has_phone_home_id)
        return JOB_MISUSE(job, "give --install-id, or --phone-home-id for generation 1");
    return true;
}

void remote_close(remote *self)
{
    stack_request_free(self->request);
    stack_client_free(self->client);
}

stack_request *remote_new_request(const remote *self)
{
    stack_request *request = stack_request_new(self->client);
    stack_request_set_user_agent(request, USER_AGENT);
    stack_request_set_cancel_fd(request, cli_cancel_fd());
    return request;
}

stack_request *remote_request(const remote *self)
{
    stack_request_set_cancel_fd(self->request, cli_cancel_fd());
    return self->request;
}

/* A phone-home id left in the environment wins over --install-id, and may be another install's. */
bool remote_check_install(job_context *job, const remote *self, const stack_config *config)
{
    const char *served = stack_config_string(config, "install_id");
    if (!self->has_phone_home_id || !self->install_id || !*served ||
        strcmp(served, self->install_id) == 0)
        return true;
    return JOB_FAIL(
        job,
        "the phone-home id belongs to install %s, not to the install that was named; give "
        "only one of the two, and check NUON_PHONE_HOME_ID and NUON_INSTALL_ID",
        served);
}

bool refuse_install_options(job_context *job, const cli_args *args, const char *file)
{
    for (const cli_option *option = install_options; option->name; option++)
        if (cli_given(args, option->name))
            return JOB_MISUSE(job, "give %s or --%s, not both", file, option->name);
    return true;
}
