/* Stdout may be secret, so the errors give places, types and names only. */
#include "result.h"

#include "secrets.h"

#include <string.h>

#define TO_SAY_GONE "If the object is gone, print {\"id\": \"\"}."
#define KEEP_SECRETS_OUT \
    "Leave it out, or print a digest of it. If it is no secret, move it to environment."

static bool is_wrong_type(stack__json field)
{
    return field.kind != STACK__JSON_ABSENT && field.kind != STACK__JSON_STRING;
}

bool result_has_id(const struct output_object *object)
{
    return object->id.length > strlen("\"\"");
}

bool result_parse(struct output_object *object, stack_tf_call *call, const struct run *run)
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

bool result_check_resource(stack_tf_call *call, const struct run *run, stack__json resource)
{
    if (is_wrong_type(resource))
        command_reject_output(call, run,
                              stack_tf_format(call,
                                              "printed %s as \"resource\", which must be a string. "
                                              "Encode it as one, for example with jq's tojson.",
                                              stack__json_kind_name(resource.kind)));
    return !is_wrong_type(resource);
}

stack__text result_decode(stack_tf_call *call, stack__json field)
{
    stack__buffer decoded = {0};
    stack__json_append_decoded(&decoded, field);
    return command_keep(call, &decoded);
}

stack__text result_stored(const stack_tf_value *state, const char *name)
{
    size_t length = stack_tf_length(state, name);
    return (stack__text){length ? stack_tf_string(state, name) : "", length};
}

bool result_check_secrets(stack_tf_call *call, const struct run *run, stack__text text)
{
    if (stack__text_order(text, result_stored(stack_tf_prior(call), "resource")) == 0)
        return true;
    const char *name = secrets_find(call, text);
    if (name)
        command_reject_output(call, run,
                              stack_tf_format(call,
                                              "printed the value of %s, from "
                                              "sensitive_environment, which plans and the state "
                                              "would show as \"resource\". " KEEP_SECRETS_OUT,
                                              name));
    return !name;
}

bool result_store_id(stack_tf_call *call, const struct run *run, stack_tf_value *self,
                     stack__text id)
{
    const char *name = secrets_find(call, id);
    stack__text stored = secrets_hide_in_id(call, id);
    if (stored.data)
        stack_tf_set_text(self, "id", stored.data, stored.length);
    if (name)
        command_reject_output(
            call, run,
            stack_tf_format(call,
                            "printed the value of %s, from sensitive_environment, in \"id\", which "
                            "plans and the state would show. " KEEP_SECRETS_OUT " %s",
                            name,
                            stored.data ? "The id is stored with the variable's name in place of "
                                          "its value, so keep that value until the object is "
                                          "replaced or destroyed."
                                        : "The id is not stored, so delete the object yourself."));
    else if (!stored.data)
        command_reject_output(call, run,
                              "printed an id that holds \"##SENSITIVE:\", which is reserved.");
    return stored.data != NULL;
}

/* A script that passes on an API's error often exits with status 0 all the same. To take that for
 * "gone" would create the object a second time. */
bool result_check_answered(stack_tf_call *call, const struct run *run, enum output_shape shape)
{
    if (shape == OUTPUT_OTHER_KEYS)
        command_reject_output(call, run,
                              "printed an object with neither \"id\" nor \"resource\", which may "
                              "be an API's error. " TO_SAY_GONE);
    else if (shape == OUTPUT_BLANK && *run->stderr_note)
        command_reject_output(call, run,
                              "printed nothing on stdout and a message on stderr, which may be an "
                              "error. " TO_SAY_GONE);
    else if (shape == OUTPUT_BLANK)
        stack_tf_warning(call, run->list, "The read command printed nothing",
                         "The object is taken to be gone. To say so on purpose, print "
                         "{\"id\": \"\"}; to report a failure, exit with a status other than 0.");
    return !stack_tf_failed(call);
}

void result_warn_of_stored_secret(stack_tf_call *call, const stack_tf_value *self)
{
    const char *name = secrets_find(call, result_stored(self, "id"));
    if (!name)
        name = secrets_find(call, result_stored(self, "resource"));
    if (name)
        stack_tf_warning(call, stack_tf_get(self, "read"), "The state holds a secret",
                         "The stored id or resource holds the value of %s, from "
                         "sensitive_environment, so plans may show it. Stop the commands from "
                         "printing it, and change the secret.",
                         name);
}
