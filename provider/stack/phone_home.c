/* The stack_phone_home resource: one report for each create, update and destroy. */
#include "provider.h"

#include <string.h>

static void validate_payload(stack_tf_call *call, const stack_tf_value *payload)
{
    stack_error *error = NULL;
    if (stack_payload_check(NULL, stack_tf_string(payload, NULL), stack_tf_length(payload, NULL),
                            &error) != STACK_OK)
        stack_tf_error(call, payload, "Invalid payload", "%s", stack_error_message(error));
    stack_error_free(error);
}

/* Not the attribute's own validator, which would wait until every value is known. */
static void validate_inputs(stack_tf_call *call, const stack_tf_value *config, const char *name)
{
    const stack_tf_value *inputs = stack_tf_get(config, name);
    size_t count = stack_tf_length(inputs, NULL);
    if (count > 0 && is_set(config, "phone_home_id"))
        stack_tf_error(call, inputs, "Conflicting arguments",
                       "phone_home_id selects generation 1, which takes no inputs. Remove %s, or "
                       "move to generation 2 by replacing phone_home_id with phone_home_url.",
                       name);
    for (size_t i = 0; i < count; i++) {
        const stack_tf_value *input = stack_tf_at(inputs, i);
        size_t length = 0;
        const char *key = stack_tf_key(input, &length);
        if (strlen(key) != length)
            stack_tf_error(call, inputs, "Invalid character",
                           "A name in %s holds a NUL character (\\u0000). Remove it.", name);
        else if (stack_tf_is_null(input, NULL))
            stack_tf_error(call, inputs, "Null input",
                           "%s[\"%s\"] is null. Give it a value, or leave it out.", name, key);
    }
}

static void refuse_repeated_inputs(stack_tf_call *call, const stack_tf_value *config)
{
    const stack_tf_value *stored = stack_tf_get(config, "inputs");
    const stack_tf_value *write_only = stack_tf_get(config, "inputs_wo");
    for (size_t i = 0; i < stack_tf_length(write_only, NULL); i++) {
        const char *name = stack_tf_key(stack_tf_at(write_only, i), NULL);
        if (is_set(stored, name))
            stack_tf_error(call, stored, "Conflicting arguments",
                           "\"%s\" is in both inputs and inputs_wo. Remove it from inputs, which "
                           "is stored in the state.",
                           name);
    }
}

static bool is_known_empty(const stack_tf_value *config, const char *name)
{
    return stack_tf_kind_of(config, name) != STACK_TF_UNKNOWN && stack_tf_length(config, name) == 0;
}

static void warn_of_inputs_in_payload(stack_tf_call *call, const stack_tf_value *config)
{
    const stack_tf_value *payload = payload_of(config);
    char *warning = NULL;
    if (!is_set(payload, NULL) || !is_set(config, "phone_home_url") ||
        !is_known_empty(config, "inputs") || !is_known_empty(config, "inputs_wo"))
        return;
    if (stack_payload_warning(&warning, stack_tf_string(payload, NULL),
                              stack_tf_length(payload, NULL), NULL) == STACK_OK &&
        warning)
        stack_tf_warning(call, payload, "The payload changes the install's inputs",
                         "%s If you mean that, move them to the inputs argument. If not, rename "
                         "the key.",
                         warning);
    stack_string_free(warning);
}

static void validate(stack_tf_call *call, const stack_tf_value *config)
{
    validate_inputs(call, config, "inputs");
    validate_inputs(call, config, "inputs_wo");
    refuse_repeated_inputs(call, config);
    warn_of_inputs_in_payload(call, config);
}

/* Both plan and apply fill in the id here, so they cannot disagree. */
static void fill_in_id(stack_tf_call *call, stack_tf_value *self)
{
    if (stack_tf_is_known(self, "id") || !stack_tf_is_known(self, "install_id") ||
        !stack_tf_is_known(self, "phone_home_id"))
        return;
    const char *install_id = stack_tf_string(self, "install_id");
    const char *phone_home_id = stack_tf_string(self, "phone_home_id");
    stack_tf_set_string(self, "id",
                        phone_home_id ? stack_tf_format(call, "%s:%s", install_id, phone_home_id)
                                      : install_id);
}

static void create(stack_tf_call *call, stack_tf_value *self)
{
    fill_in_id(call, self);
    send_report(call, self, STACK_REPORT_CREATE);
}

static void update(stack_tf_call *call, stack_tf_value *self)
{
    fill_in_id(call, self);
    send_report(call, self, STACK_REPORT_UPDATE);
    /* The stamp is spent. The SDK puts it back if the report failed. */
    stack_tf_set_private(call, NULL, 0);
}

static void destroy(stack_tf_call *call, stack_tf_value *self)
{
    send_report(call, self, STACK_REPORT_DELETE);
}

static void refuse_import(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    stack_tf_error(call, NULL, "Import not supported",
                   "stack_phone_home cannot be imported, and need not be: a first apply adopts the "
                   "install. It sends a Create report, which the control plane also takes for a "
                   "stack that has reported before. Leave the import out, and apply.");
}

/* The write-only arguments are not marked sensitive: Terraform never shows them anyway, and under
 * -refresh=false it plans an update for each mark that old state lacks, even on a null. */
static const stack_tf_attribute attributes[] = {
    {.name = "id",
     .type = "string",
     .flags = STACK_TF_COMPUTED | STACK_TF_SENSITIVE,
     .follows = "install_id phone_home_id",
     .description = "Generation 2: the install's id. Generation 1: `INSTALL_ID:PHONE_HOME_ID`."},
    {.name = "install_id",
     .type = "string",
     .flags = STACK_TF_REQUIRED,
     .validate = validate_id,
     .description = "The install that the report is about."},
    {.name = "phone_home_id",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE,
     .validate = validate_id,
     .exactly_one_with = "phone_home_url",
     .description = "Generation 1: the id of the stack version, which is also the credential."},
    {.name = "phone_home_url",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .validate = validate_id,
     .description = "Generation 2: where to report, from the `stack_config` data source. On an "
                    "origin other than that of `api_url` it must use HTTPS or loopback, and be the "
                    "very URL that the install's config gives."},
    {.name = "phone_home_type",
     .type = "string",
     .flags = STACK_TF_REQUIRED,
     .validate = validate_text,
     .description = "The kind of stack that reports, such as `aws`, `gcp` or `azure`."},
    {.name = "payload",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE,
     .validate = validate_payload,
     .exactly_one_with = "payload_wo",
     .description = "The stack's outputs as a JSON object, usually from `jsonencode`. They "
                    "replace all that were reported before. Strings and numbers are sent as "
                    "written. A list directly under a key is sent joined by commas, so it may hold "
                    "only numbers, booleans and strings without a comma."},
    {.name = "payload_wo",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_WRITE_ONLY,
     .validate = validate_payload,
     .description = "As `payload`, but kept out of the plan and the state, and so out of the "
                    "Delete report. Needs Terraform or OpenTofu 1.11."},
    {.name = "payload_wo_version",
     .type = "number",
     .flags = STACK_TF_OPTIONAL,
     .description = "Change it to report again. Terraform cannot see a change to `payload_wo`."},
    {.name = "inputs",
     .type = "map(string)",
     .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE,
     .description = "Generation 2: new values for the install's inputs. The control plane merges "
                    "them over the current ones, and redeploys what depends on a changed one."},
    {.name = "inputs_wo",
     .type = "map(string)",
     .flags = STACK_TF_OPTIONAL | STACK_TF_WRITE_ONLY,
     .description = "Generation 2: inputs to send along with `inputs`, but kept out of the plan "
                    "and the state, and so out of the Delete report. No name may be in both. Needs "
                    "Terraform or OpenTofu 1.11."},
    {.name = "inputs_wo_version",
     .type = "number",
     .flags = STACK_TF_OPTIONAL,
     .description = "Change it to report again. Terraform cannot see a change to `inputs_wo`."},
    {.name = "stack_version_id",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .description =
         "Set it from the `stack_config` data source to report again for each new "
         "stack version. It is not sent, but the report is refused unless it is the newest."},
    {.name = "triggers",
     .type = "map(string)",
     .flags = STACK_TF_OPTIONAL,
     .description = "Any change to these values sends an Update report. They are not sent."},
    {0},
};

const stack_tf_resource phone_home_resource = {
    .name = "stack_phone_home",
    .description =
        "Reports a stack's outputs to the control plane: Create on the first apply, Update when "
        "an argument changes, and Delete on destroy. After a failed Create or Update the next "
        "apply reports again. A failed Delete is only a warning, which gives the `stackctl` "
        "command that sends it later.",
    .attributes = attributes,
    .validate = validate,
    .plan = fill_in_id,
    .create = create,
    .read = stamp_store,
    .update = update,
    .destroy = destroy,
    .import_state = refuse_import,
};
