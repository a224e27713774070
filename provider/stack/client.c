#include "provider.h"

#include <stdlib.h>

#define MAX_MODULE_WORD 128

const stack_tf_attribute client_attributes[] = {
    {.name = "api_url",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .validate = validate_text,
     .description = "The control plane's base URL, which stops before `/v1` and may have a path "
                    "prefix. Defaults to `NUON_API_URL`, then to `https://runner.nuon.co`."},
    {.name = "api_token",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE,
     .validate = validate_text,
     .description = "The bearer token for generation 2. Defaults to `NUON_API_TOKEN`. With no "
                    "token, an OIDC ID token from `NUON_OIDC_TOKEN`, `NUON_OIDC_TOKEN_FILE` or "
                    "GitHub Actions is exchanged for one. Generation 1 sends no token."},
    {.name = "api_token_file",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .validate = validate_text,
     .description = "A file that holds the bearer token, used when `api_token` is not set. It is "
                    "read for each request, so it can be rotated. Defaults to "
                    "`NUON_API_TOKEN_FILE`."},
    {.name = "org_id",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .validate = validate_text,
     .description = "The organisation to sign in to with an OIDC ID token. Defaults to "
                    "`NUON_ORG_ID`."},
    {.name = "ca_file",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .validate = validate_text,
     .description = "A PEM file of certificates to trust in place of the system's. Defaults to "
                    "`NUON_CA_FILE`. Without either, the system's are trusted, and so are those in "
                    "`SSL_CERT_FILE`."},
    {.name = "client_cert_file",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .validate = validate_text,
     .description = "A PEM client certificate to present to the control plane. Defaults to "
                    "`NUON_CLIENT_CERT_FILE`."},
    {.name = "client_key_file",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .validate = validate_text,
     .description = "The client certificate's PEM key, if it is not in `client_cert_file`. "
                    "Defaults to `NUON_CLIENT_KEY_FILE`."},
    {.name = "proxy_url",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE,
     .validate = validate_text,
     .description = "A proxy for every request, which may carry a user name and password. "
                    "Defaults to `NUON_PROXY_URL`; without either, `HTTPS_PROXY`, `HTTP_PROXY` and "
                    "`NO_PROXY` apply."},
    {.name = "timeout_seconds",
     .type = "number",
     .flags = STACK_TF_OPTIONAL,
     .min = "0.001",
     .max = "3600",
     .description = "How long each attempt may take. Defaults to `NUON_TIMEOUT_SECONDS`, then to "
                    "10 for a read and 60 for a report."},
    {.name = "max_retries",
     .type = "number",
     .flags = STACK_TF_OPTIONAL,
     .description = "How often to try again after a network error, 408, 429 or 5xx, from 0 to "
                    "100. Defaults to `NUON_MAX_RETRIES`, then to 4."},
    {.name = "refuse_stale_reports",
     .type = "bool",
     .flags = STACK_TF_OPTIONAL,
     .description = "Read the config again before a Create or an Update, and refuse the report if "
                    "the stack version has moved since the plan, or if the report would undo a "
                    "change made to an input since then. Defaults to "
                    "`NUON_REFUSE_STALE_REPORTS`, then to `true`."},
    {.name = "allow_http",
     .type = "bool",
     .flags = STACK_TF_OPTIONAL,
     .description = "Send credentials to an `http://` URL that is not on loopback, where anyone on "
                    "the network can read them. Defaults to `NUON_ALLOW_HTTP`, then to `false`."},
    {.name = "approved_config_file",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .validate = validate_id,
     .environment = "NUON_APPROVED_CONFIG_FILE",
     .description = "A config that you have approved, as `stackctl config` saves it. Reading "
                    "`stack_config` fails if that asks for new access."},
    {.name = "access_ceiling_file",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .validate = validate_id,
     .environment = "NUON_ACCESS_CEILING_FILE",
     .description = "A JSON file with the most that any role may hold. Reading `stack_config` "
                    "fails if that asks for more."},
    {0},
};

const stack_tf_attribute meta_attributes[] = {
    {.name = "module_name",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .description = "The module's name, sent in the User-Agent of its requests."},
    {.name = "module_version",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .description = "The module's version, sent after its name."},
    {0},
};

static void forward_log(void *context, stack_log_level level, const char *message)
{
    (void)context;
    stack_tf_log_level shown = STACK_TF_LOG_DEBUG;
    if (level == STACK_LOG_INFO)
        shown = STACK_TF_LOG_INFO;
    else if (level == STACK_LOG_WARNING)
        shown = STACK_TF_LOG_WARNING;
    stack_tf_log(NULL, shown, "%s", message);
}

static stack_client *new_client(const stack_tf_value *config)
{
    stack_client *client = stack_client_new(stack_tf_string(config, "api_url"));
    stack_client_set_api_token(client, stack_tf_string(config, "api_token"));
    stack_client_set_api_token_file(client, stack_tf_string(config, "api_token_file"));
    stack_client_set_org_id(client, stack_tf_string(config, "org_id"));
    stack_client_set_ca_file(client, stack_tf_string(config, "ca_file"));
    stack_client_set_client_cert_file(client, stack_tf_string(config, "client_cert_file"));
    stack_client_set_client_key_file(client, stack_tf_string(config, "client_key_file"));
    stack_client_set_proxy_url(client, stack_tf_string(config, "proxy_url"));
    if (is_set(config, "timeout_seconds"))
        stack_client_set_timeout_ms(client,
                                    (int64_t)(stack_tf_double(config, "timeout_seconds") * 1000));
    if (is_set(config, "max_retries"))
        stack_client_set_max_retries(client, stack_tf_int(config, "max_retries"));
    if (is_set(config, "refuse_stale_reports"))
        stack_client_set_refuse_stale_reports(client,
                                              stack_tf_bool(config, "refuse_stale_reports"));
    if (is_set(config, "allow_http"))
        stack_client_set_allow_http(client, stack_tf_bool(config, "allow_http"));
    stack_client_set_log(client, forward_log, NULL);
    stack_client_use_environment(client);
    return client;
}

void *client_configure(stack_tf_call *call, const stack_tf_value *config)
{
    provider_data *self = calloc(1, sizeof *self);
    if (self)
        self->client = new_client(config);
    stack_error *error = NULL;
    stack_status status = stack_client_check(self ? self->client : NULL, &error);
    if (status != STACK_OK)
        stack_tf_error(call, argument_at_fault(config, status, error), "Invalid provider setting",
                       "%s", stack_error_message(error));
    else if (self)
        gate_configure(call, &self->gate, config);
    stack_error_free(error);
    return self;
}

void client_release(void *data)
{
    provider_data *self = data;
    if (!self)
        return;
    stamps_free(self);
    gate_free(&self->gate);
    stack_client_free(self->client);
    free(self);
}

stack_client *client_of(const stack_tf_call *call)
{
    const provider_data *self = stack_tf_provider_data(call);
    return self->client;
}

/* An attribute of provider_meta as one word of a header; "" if it is not set. */
static const char *module_word(stack_tf_call *call, const char *name)
{
    const stack_tf_value *meta = stack_tf_provider_meta(call);
    const char *text = stack_tf_string(meta, name);
    char *word = stack_tf_alloc(call, MAX_MODULE_WORD + 1);
    if (!text || !word)
        return "";
    for (size_t i = 0; i < stack_tf_length(meta, name) && i < MAX_MODULE_WORD; i++)
        word[i] = (char)(text[i] > ' ' && text[i] <= '~' ? text[i] : '_');
    return word;
}

static const char *user_agent(stack_tf_call *call)
{
    const char *name = module_word(call, "module_name");
    const char *version = *name ? module_word(call, "module_version") : "";
    return stack_tf_format(call, "terraform-provider-stack/%s%s%s%s%s", stack_version(),
                           *name ? " " : "", name, *version ? "/" : "", version);
}

stack_request *client_request(stack_tf_call *call, const stack_tf_value *self)
{
    stack_request *request = stack_request_new(client_of(call));
    stack_request_set_install_id(request, stack_tf_string(self, "install_id"));
    stack_request_set_phone_home_id(request, stack_tf_string(self, "phone_home_id"));
    stack_request_set_user_agent(request, user_agent(call));
    stack_request_set_cancel_fd(request, stack_tf_cancel_fd(call));
    return request;
}
