#include "resource.h"

#include "command.h"
#include "result.h"
#include "secrets.h"
#include "util/base/duration.h"
#include "util/base/utf8.h"

#define FROM_STATE                                                                                \
    "The state is unchanged. This command and its working_dir come from the state, not from the " \
    "configuration. If the script has moved, correct the configuration and apply it with "        \
    "-refresh=false."
/* A destroy starts with a refresh and an ordinary plan, which a provider cannot tell from others.
 */
#define TO_DESTROY \
    "To destroy the object without running read or target_state, use destroy -refresh=false."

static const struct command create_command = {
    .name = "create",
    .has_output = true,
    .if_failed = "The command ran, and may have left an object behind.",
};
static const struct command read_command = {
    .name = "read",
    .placeholders = {{"##ID##", "id"}},
    .has_output = true,
    .if_not_started = FROM_STATE " " TO_DESTROY,
    .if_failed = FROM_STATE " " TO_DESTROY,
};
static const struct command target_command = {
    .name = "target_state",
    .placeholders = {{"##CS##", "resource"}},
    .has_output = true,
    .if_not_started = TO_DESTROY,
    .if_failed = TO_DESTROY,
};
static const struct command update_command = {
    .name = "update",
    /* ##RES## is release 0.1.2's name for ##CS##. */
    .placeholders = {{"##ID##", "id"}, {"##CS##", "resource"}, {"##RES##", "resource"}},
    .if_failed = "The state is unchanged, so the next apply tries again.",
};
static const struct command delete_command = {
    .name = "delete",
    .placeholders = {{"##ID##", "id"}},
    .if_not_started = FROM_STATE,
    .if_failed = FROM_STATE,
};

static const char *const command_names[] = {"create", "read", "update", "delete", "target_state"};
enum {
    COMMAND_COUNT = sizeof command_names / sizeof *command_names
};

void script_validate(stack_tf_call *call, const stack_tf_value *config)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        arguments_validate(call, stack_tf_get(config, command_names[i]));

    if (!stack_tf_is_null(config, "id"))
        stack_tf_error(call, stack_tf_get(config, "id"), "id cannot be set",
                       "The id is what the create command prints. Remove this argument.");

    const char *timeout = stack_tf_string(config, "timeout");
    if (timeout && !stack__duration_ms(timeout, stack_tf_length(config, "timeout")))
        stack_tf_error(call, stack_tf_get(config, "timeout"), "Invalid timeout",
                       "Write " STACK__DURATION_WORDS ".");
}

/* The original may have stored null for "", and that is no change. */
static void set_resource(stack_tf_call *call, stack_tf_value *self, stack__text text)
{
    if (text.length == 0 && stack_tf_is_null(stack_tf_prior(call), "resource"))
        stack_tf_set_null(self, "resource");
    else
        stack_tf_set_text(self, "resource", text.data, text.length);
}

/* Runs a command that takes ##ID##. */
static bool run_on_object(struct run *run, stack_tf_call *call, const struct command *command,
                          stack_tf_value *self)
{
    stack__text id = secrets_restore_in_id(call, result_stored(self, "id"));
    if (stack_tf_failed(call))
        return false;
    stack_tf_set_text(self, "id", id.data, id.length);
    bool succeeded = command_run(run, call, command, self, self);
    stack_tf_set_value(self, "id", stack_tf_get(stack_tf_prior(call), "id"));
    return succeeded;
}

void script_create(stack_tf_call *call, stack_tf_value *self)
{
    struct run run;
    struct output_object object;
    if (!command_run(&run, call, &create_command, self, self) || !result_parse(&object, call, &run))
        return;
    if (!result_has_id(&object)) {
        command_reject_output(call, &run,
                              "printed no id. It must print an object such as "
                              "{\"id\": \"web-1\", \"resource\": \"size=2\"}.");
        return;
    }
    if (!result_store_id(call, &run, self, result_decode(call, object.id)))
        return;
    /* The object exists, so after an error it is stored as tainted and can be deleted. */
    stack_tf_save_partial(call);
    stack__text resource = result_decode(call, object.resource);
    if (!result_check_resource(call, &run, object.resource) ||
        !result_check_secrets(call, &run, resource))
        resource = (stack__text){"", 0};
    stack_tf_set_text(self, "resource", resource.data, resource.length);
}

void script_read(stack_tf_call *call, stack_tf_value *self)
{
    struct run run;
    struct output_object object;
    if (!run_on_object(&run, call, &read_command, self) || !result_parse(&object, call, &run))
        return;
    if (!result_check_answered(call, &run, object.shape) ||
        !result_check_resource(call, &run, object.resource))
        return;
    if (!result_has_id(&object)) {
        stack_tf_set_null(self, NULL);
        return;
    }
    stack__text resource = result_decode(call, object.resource);
    if (!result_check_secrets(call, &run, resource))
        return;
    set_resource(call, self, resource);
    result_warn_of_stored_secret(call, self);
}

void script_plan(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *prior = stack_tf_prior(call);
    if (stack_tf_is_null(prior, NULL))
        return;
    if (!stack_tf_is_known(self, "target_state") || !stack_tf_is_known(self, "working_dir") ||
        !stack_tf_is_known(self, "timeout") ||
        !stack_tf_is_known(stack_tf_provider_config(call), NULL)) {
        /* Terraform plans again during the apply, with everything known. */
        stack_tf_set_unknown(self, "resource");
        return;
    }

    struct run run;
    if (!command_run(&run, call, &target_command, self, prior))
        return;
    size_t valid = stack__utf8_span(run.output.data, run.output.length);
    if (valid < run.output.length)
        command_reject_output(call, &run,
                              stack_tf_format(call,
                                              "printed something that is not UTF-8, at byte offset "
                                              "%zu. Convert it with iconv, or encode it as base64.",
                                              valid));
    else if (result_check_secrets(call, &run, run.output))
        /* Terraform normalises this to NFC before it compares it with the state. */
        set_resource(call, self, run.output);
}

static bool changed(stack_tf_call *call, const stack_tf_value *self, const char *name)
{
    return !stack_tf_equal(stack_tf_get(self, name), stack_tf_get(stack_tf_prior(call), name));
}

void script_update(stack_tf_call *call, stack_tf_value *self)
{
    bool more_than_timeout = changed(call, self, "resource") || changed(call, self, "working_dir");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        more_than_timeout = more_than_timeout || changed(call, self, command_names[i]);
    struct run run;
    if (more_than_timeout)
        run_on_object(&run, call, &update_command, self);
}

void script_destroy(stack_tf_call *call, stack_tf_value *self)
{
    struct run run;
    run_on_object(&run, call, &delete_command, self);
}

void script_import(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    stack_tf_error(call, NULL, "A script cannot be imported",
                   "Terraform gives an import no configuration, so there is no read command to "
                   "run. Write a create command that adopts the object: when the object exists "
                   "already, it prints its id and resource.");
}
