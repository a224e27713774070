#include "commands/remote.h"

#include "cli/io.h"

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
     .help = "PEM certificates to trust. Default: $NUON_CA_FILE, else the system's.",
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
     .help = "The limit for each attempt. Default: $NUON_TIMEOUT_SECONDS, else 10."},
    {.name = "max-retries",
     .value = "N",
     .help = "Attempts after the first. Default: $NUON_MAX_RETRIES, else 4."},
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

int exit_status_for(stack_status status)
{
    switch (status) {
    case STACK_OK:
        return CLI_OK;
    case STACK_ERROR_INVALID:
        return CLI_USAGE;
    case STACK_ERROR_AUTH:
    case STACK_ERROR_NOT_FOUND:
    case STACK_ERROR_REFUSED:
        return CLI_REFUSED;
    case STACK_ERROR_DNS:
    case STACK_ERROR_NETWORK:
    case STACK_ERROR_TLS:
    case STACK_ERROR_TIMEOUT:
    case STACK_ERROR_SERVER:
        return CLI_UNREACHABLE;
    case STACK_ERROR_CANCELLED:
        return CLI_INTERRUPTED;
    default:
        return CLI_FAILED;
    }
}

int remote_result(stack_status status, stack_error *error)
{
    if (status != STACK_OK)
        cli_note("%s", stack_error_message(error));
    stack_error_free(error);
    return exit_status_for(status);
}

static void log_everything(void *context, stack_log_level level, const char *message)
{
    (void)context, (void)level;
    cli_note("%s", message);
}

static void log_warnings(void *context, stack_log_level level, const char *message)
{
    if (level >= STACK_LOG_WARNING)
        log_everything(context, level, message);
}

static bool is_blank(const char *text)
{
    return !text[strspn(text, " \t\r\n")];
}

/* libstack takes a blank setting as unset. From `--api-url "$UNSET"`, that would mean the hosted
 * control plane, or other credentials. */
static int refuse_blank(const cli_args *args, const cli_option *options)
{
    for (const cli_option *option = options; option->name; option++)
        if (option->value && cli_given(args, option->name) &&
            is_blank(cli_value(args, option->name)))
            return cli_usage_error(args, "--%s is empty", option->name);
    return CLI_OK;
}

static int open_client(remote *self, const cli_args *args, int64_t retries)
{
    int64_t seconds = 0;
    if (!cli_integer(args, "timeout-seconds", 1, 3600, &seconds) ||
        !cli_integer(args, "max-retries", 0, 100, &retries))
        return CLI_USAGE;
    stack_client *client = self->client = stack_client_new(cli_value(args, "api-url"));
    for (size_t i = 0; i < sizeof text_settings / sizeof *text_settings; i++)
        text_settings[i].set(client, cli_value(args, text_settings[i].option));
    if (seconds)
        stack_client_set_timeout_ms(client, seconds * 1000);
    if (retries >= 0)
        stack_client_set_max_retries(client, retries);
    stack_client_set_log(client, cli_given(args, "verbose") ? log_everything : log_warnings, NULL);
    stack_client_use_environment(client);
    stack_error *error = NULL;
    stack_status status = stack_client_check(client, &error);
    return remote_result(status, error);
}

static int set_phone_home_id(remote *self, const cli_args *args)
{
    const char *file = cli_value(args, "phone-home-id-file"),
               *id = cli_value(args, "phone-home-id");
    if (file && cli_given(args, "phone-home-id"))
        return cli_usage_error(args, "give --phone-home-id or --phone-home-id-file, not both");
    stack__buffer text = {0};
    int status = file ? read_input(&text, file) : CLI_OK;
    if (file) {
        while (text.length && strchr(" \t\r\n", text.data[text.length - 1]))
            stack__buffer_truncate(&text, text.length - 1);
        id = stack__buffer_text(&text);
        id += strspn(id, " \t\r\n");
        if (status == CLI_OK && !*id)
            status = cli_fail(CLI_FAILED, "%s is empty", input_name(file));
    }
    self->has_phone_home_id = id && !is_blank(id);
    stack_request_set_phone_home_id(self->request, id);
    stack__buffer_free(&text);
    return status;
}

int remote_open(remote *self, const cli_args *args, int retries)
{
    *self = (remote){.install_id = cli_value(args, "install-id")};
    if (refuse_blank(args, install_options) || refuse_blank(args, network_options))
        return CLI_USAGE;
    int status = open_client(self, args, retries);
    if (status != CLI_OK)
        return status;
    self->request = stack_request_new(self->client);
    stack_request_set_user_agent(self->request, USER_AGENT);
    stack_request_set_install_id(self->request, self->install_id);
    status = set_phone_home_id(self, args);
    if (status == CLI_OK && !self->install_id && !self->has_phone_home_id)
        return cli_usage_error(args, "give --install-id, or --phone-home-id for generation 1");
    return status;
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
bool remote_check_install(const remote *self, const stack_config *config)
{
    const char *served = stack_config_string(config, "install_id");
    if (!self->has_phone_home_id || !self->install_id || !*served ||
        strcmp(served, self->install_id) == 0)
        return true;
    cli_note("the phone-home id belongs to install %s, not to the install that was named; give "
             "only one of the two, and check NUON_PHONE_HOME_ID and NUON_INSTALL_ID",
             served);
    return false;
}
