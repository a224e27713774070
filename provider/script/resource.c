#include "resource.h"

#include "base/duration.h"
#include "base/utf8.h"
#include "command.h"

#include <string.h>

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

static bool is_wrong_type(stack__json field)
{
    return field.kind != STACK__JSON_ABSENT && field.kind != STACK__JSON_STRING;
}

static bool has_id(const struct output_object *object)
{
    return object->id.length > strlen("\"\"");
}

/* Stdout may be secret, so the errors give places and types only. */
static bool parse_result(struct output_object *object, stack_tf_call *call, const struct run *run)
{
    *object = output_parse(run->output);
    const char *problem = NULL;
    if (object->shape == OUTPUT_NOT_JSON)
        problem = stack_tf_format(call,
                                  "printed something that is not JSON, at byte offset %zu of %zu. "
                                  "Stdout must be one JSON object in UTF-8; send messages to "
                                  "stderr.",
                                  object->offset, run->output.length);
    else if (object->shape == OUTPUT_TOO_DEEP)
        problem = stack_tf_format(call, "printed JSON nested over %d deep, at byte offset %zu.",
                                  STACK__JSON_DEEPEST, object->offset);
    else if (object->shape == OUTPUT_NOT_OBJECT)
        problem = "printed JSON that is not an object with \"id\" and \"resource\".";
    else if (is_wrong_type(object->id))
        problem = stack_tf_format(call, "printed %s as \"id\", which must be a string.",
                                  stack__json_kind_name(object->id.kind));
    if (problem)
        command_reject_output(call, run, problem);
    return !stack_tf_failed(call);
}

static bool check_resource(stack_tf_call *call, const struct run *run, stack__json resource)
{
    if (is_wrong_type(resource))
        command_reject_output(call, run,
                              stack_tf_format(call,
                                              "printed %s as \"resource\", which must be a string. "
                                              "Encode it as one, for example with jq's tojson.",
                                              stack__json_kind_name(resource.kind)));
    return !is_wrong_type(resource);
}

static stack__text decode(stack_tf_call *call, stack__json field)
{
    stack__buffer decoded = {0};
    stack__json_append_decoded(&decoded, field);
    return command_keep(call, &decoded);
}

/* The original may have stored null for "", and that is no change. */
static void set_resource(stack_tf_call *call, stack_tf_value *self, stack__text text)
{
    if (text.length == 0 && stack_tf_is_null(stack_tf_prior(call), "resource"))
        stack_tf_set_null(self, "resource");
    else
        stack_tf_set_text(self, "resource", text.data, text.length);
}

void script_create(stack_tf_call *call, stack_tf_value *self)
{
    struct run run;
    struct output_object object;
    if (!command_run(&run, call, &create_command, self, self) || !parse_result(&object, call, &run))
        return;
    if (!has_id(&object)) {
        command_reject_output(call, &run,
                              "printed no id. It must print an object such as "
                              "{\"id\": \"web-1\", \"resource\": \"size=2\"}.");
        return;
    }
    stack__text id = decode(call, object.id), resource = decode(call, object.resource);
    stack_tf_set_text(self, "id", id.data, id.length);
    stack_tf_set_text(self, "resource", resource.data, resource.length);
    if (!check_resource(call, &run, object.resource))
        stack_tf_save_partial(call);
}

void script_read(stack_tf_call *call, stack_tf_value *self)
{
    struct run run;
    struct output_object object;
    if (!command_run(&run, call, &read_command, self, self) || !parse_result(&object, call, &run) ||
        !check_resource(call, &run, object.resource))
        return;
    if (object.shape == OUTPUT_BLANK)
        stack_tf_warning(call, run.list, "The read command printed nothing",
                         "The object is taken to be gone. To say so on purpose, print "
                         "{\"id\": \"\"}; to report a failure, exit with a status other than 0.%s",
                         run.stderr_note);
    if (!has_id(&object))
        stack_tf_set_null(self, NULL);
    else
        set_resource(call, self, decode(call, object.resource));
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
    else /* Terraform normalises this to NFC before it compares it with the state. */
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
        command_run(&run, call, &update_command, self, self);
}

void script_destroy(stack_tf_call *call, stack_tf_value *self)
{
    struct run run;
    command_run(&run, call, &delete_command, self, self);
}

void script_import(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    stack_tf_error(call, NULL, "A script cannot be imported",
                   "Terraform gives an import no configuration, so there is no read command to "
                   "run. Write a create command that adopts the object: when the object exists "
                   "already, it prints its id and resource.");
}
