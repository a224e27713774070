/* The three ways to a config: a data source, an ephemeral resource and a function. */
#include "provider.h"

/* The ephemeral resource takes all but the first two. */
static const stack_tf_attribute arguments[] = {
    {.name = "include_secrets",
     .type = "bool",
     .flags = STACK_TF_OPTIONAL,
     .description =
         "Set it to `false` to keep secrets out of the plan and the state. Each secret's `value`, "
         "`gcp.runner_api_token` and a `phone_home_url` that holds a phone-home id are then null, "
         "and sensitive inputs are missing from `install_inputs` and from the `parameters` of "
         "custom stacks. In other text, `(withheld)` replaces a copy of a secret or a credential "
         "in a URL; an input that holds one is missing too. The module must be written for that: "
         "a null passes a test such as `value != \"\"`. Defaults to `true`."},
    {.name = "keep_inputs",
     .type = "set(string)",
     .flags = STACK_TF_OPTIONAL,
     .description = "The inputs that `include_secrets = false` keeps. A generation 1 config does "
                    "not say which inputs are sensitive, so all others are left out."},
    {.name = "phone_home_id",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .validate = validate_id,
     .exactly_one_with = "install_id",
     .description = "Generation 1: the id of the stack version to read, which is also the "
                    "credential."},
    {.name = "install_id",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_COMPUTED,
     .validate = validate_id,
     .description = "The install's id. Generation 2: set it to read that install with the "
                    "provider's token. Generation 1: it comes from the control plane."},
    {0},
};

/* A destroy reads the config first, and the provider is not told that a read is for a destroy. */
#define WAY_OUT                                                                                \
    "\n\nIf the control plane or the install is gone and you want to destroy the stack, skip " \
    "this read:\n\n  terraform destroy -refresh=false"
#define EPHEMERAL_WAY_OUT                                                                         \
    WAY_OUT "\n\nIf a provider block uses this ephemeral resource, Terraform still opens it, so " \
            "give that block its values another way first."

/* The others arise on this machine. */
static bool may_be_gone(stack_status status, const stack_error *error)
{
    if (status == STACK_ERROR_REFUSED)
        return stack_error_http_status(error) != 0;
    return status != STACK_ERROR_INVALID && status != STACK_ERROR_CANCELLED &&
           status != STACK_ERROR_NO_MEMORY && status != STACK_ERROR_LIMIT;
}

/* NULL after a failure. */
static stack_config *fetch(stack_tf_call *call, const stack_tf_value *self, bool with_secrets,
                           const char *way_out)
{
    stack_request *request = client_request(call, self);
    stack_config *config = NULL;
    stack_error *error = NULL;
    stack_status status = stack_fetch_config(&config, request, &error);
    bool passes = status == STACK_OK && gate_passes(call, config);
    if (passes && !with_secrets)
        status = withhold_secrets(call, self, &config, &error);
    if (status != STACK_OK)
        stack_tf_error(call, argument_at_fault(self, status, error), "fetch stack config failed",
                       "%s%s", stack_error_message(error),
                       may_be_gone(status, error) ? way_out : "");
    stack_error_free(error);
    stack_request_free(request);
    if (passes && status == STACK_OK)
        return config;
    stack_config_free(config);
    return NULL;
}

static void restore_install_id(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *configured = stack_tf_get(stack_tf_config(call), "install_id");
    if (is_set(configured, NULL))
        stack_tf_set_value(self, "install_id", configured);
}

static void read_config(stack_tf_call *call, stack_tf_value *self)
{
    bool with_secrets = !is_set(self, "include_secrets") || stack_tf_bool(self, "include_secrets");
    stack_config *config = fetch(call, self, with_secrets, WAY_OUT);
    if (!config)
        return;
    copy_config(self, config, with_secrets);
    /* As in the Go provider, the answer's install id wins, provided that there is one. */
    if (stack_tf_length(self, "install_id") == 0)
        restore_install_id(call, self);
    stamps_add(call, self, config, with_secrets);
    stack_config_free(config);
}

static void open_config(stack_tf_call *call, stack_tf_value *self)
{
    stack_config *config = fetch(call, self, true, EPHEMERAL_WAY_OUT);
    if (!config)
        return;
    copy_config(self, config, true);
    /* Terraform refuses an ephemeral result that differs from the configuration. */
    restore_install_id(call, self);
    stamps_add(call, self, config, false);
    stack_config_free(config);
}

static void flatten_config(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *json = stack_tf_get(stack_tf_config(call), "json");
    stack_config *config = NULL;
    stack_error *error = NULL;
    if (stack_config_parse(&config, stack_tf_string(json, NULL), stack_tf_length(json, NULL),
                           &error) == STACK_OK)
        copy_config(self, config, false);
    else
        stack_tf_error(call, json, "Invalid config", "%s", stack_error_message(error));
    stack_error_free(error);
    stack_config_free(config);
}

stack_tf_data_source config_data_source(void)
{
    return (stack_tf_data_source){
        .name = "stack_config",
        .description =
            "Reads an install stack's config from the control plane, anew in every plan. Absent "
            "text is `\"\"` and absent collections are empty; only `aws`, `gcp` and `azure` are "
            "null when absent. Secrets reach the state unless `include_secrets` is `false`.",
        .attributes = config_attributes(arguments),
        .read = read_config,
    };
}

stack_tf_ephemeral config_ephemeral(void)
{
    return (stack_tf_ephemeral){
        .name = "stack_config",
        .description = "Reads an install stack's config, secrets included, and stores none of it "
                       "in the plan or the state. Needs Terraform 1.10 or OpenTofu 1.11.",
        .attributes = config_attributes(arguments + 2),
        .open = open_config,
    };
}

stack_tf_function flatten_config_function(void)
{
    static const stack_tf_attribute no_arguments[] = {{0}};
    static const stack_tf_attribute parameters[] = {
        {.name = "json",
         .type = "string",
         .description = "An answer from a config route of either generation: "
                        "`{\"config\": {...}}`. The JSON that `stackctl config` prints works too, "
                        "in that wrapper or not; what it withheld is null or missing, as with "
                        "`include_secrets = false`."},
        {0},
    };
    static stack_tf_attribute result = {.type = "object"};
    result.attributes = config_attributes(no_arguments);
    return (stack_tf_function){
        .name = "flatten_config",
        .summary = "Gives a saved config the shape of the stack_config data source",
        .description =
            "Returns an object with the computed attributes of the `stack_config` data source, "
            "without a request. A function cannot mark its result as sensitive, so pass "
            "`sensitive(file(...))` if the config holds secrets. Needs Terraform 1.8 or "
            "OpenTofu 1.7.",
        .parameters = parameters,
        .result = &result,
        .run = flatten_config,
    };
}
