/* Sending the report that the arguments of stack_phone_home describe. */
#include "provider.h"

#include <string.h>

const stack_tf_value *payload_of(const stack_tf_value *self)
{
    return stack_tf_get(self, stack_tf_is_null(self, "payload") ? "payload_wo" : "payload");
}

static void add_inputs(stack_request *request, const stack_tf_value *inputs)
{
    for (size_t i = 0; i < stack_tf_length(inputs, NULL); i++) {
        const stack_tf_value *input = stack_tf_at(inputs, i);
        stack_request_add_input(request, stack_tf_key(input, NULL), stack_tf_string(input, NULL),
                                stack_tf_length(input, NULL));
    }
}

static void set_payload(stack_request *request, const stack_tf_value *payload)
{
    stack_request_set_payload(request, stack_tf_string(payload, NULL),
                              stack_tf_length(payload, NULL));
}

/* ---- What the report was made from ---- */

static bool is_unchanged(stack_tf_call *call, const stack_tf_value *self, const char *name)
{
    return stack_tf_equal(stack_tf_get(self, name), stack_tf_get(stack_tf_prior(call), name));
}

/* The state lacks write-only values. A plan changes one only by changing its version. */
static void stamp_from_state(stack_tf_call *call, stack_request *request,
                             const stack_tf_value *self)
{
    const stack_tf_value *prior = stack_tf_prior(call);
    stack_request *previous = client_request(call, prior);
    if (is_set(prior, "payload"))
        set_payload(previous, stack_tf_get(prior, "payload"));
    else if (is_unchanged(call, self, "payload_wo_version"))
        set_payload(previous, stack_tf_get(self, "payload_wo"));
    if (is_unchanged(call, self, "inputs_wo_version"))
        add_inputs(previous, stack_tf_get(self, "inputs_wo"));
    add_inputs(previous, stack_tf_get(prior, "inputs"));
    stack_request_set_previous_report(request, previous);
    stack_request_free(previous);
}

/* An action has no state. It repeats a payload, which is not meant to change an input. */
static void stamp_from_payload(stack_tf_call *call, stack_request *request,
                               const stack_tf_value *self)
{
    stack_request *previous = client_request(call, self);
    set_payload(previous, payload_of(self));
    stack_request_set_previous_report(request, previous);
    stack_request_free(previous);
}

static void set_stamp(stack_tf_call *call, stack_request *request, const stack_tf_value *self,
                      stack_report kind)
{
    const char *planned = stamp_of_plan(call), *current = stamp_of_this_run(call, self);
    bool has_state = is_set(stack_tf_prior(call), NULL);
    if (planned && *planned && is_unchanged(call, self, "install_id"))
        stack_request_set_stamp(request, planned);
    else if (has_state && !planned) /* Nothing was refreshed since the last report. */
        stamp_from_state(call, request, self);
    else if (!has_state && kind == STACK_REPORT_UPDATE)
        stamp_from_payload(call, request, self);
    else /* The config is read during the apply, if at all. */
        stack_request_set_stamp(request, current);
    if (is_set(self, "stack_version_id"))
        stack_request_set_stack_version_id(request, stack_tf_string(self, "stack_version_id"));
}

/* ---- Sending ---- */

static const char *stale_advice(stack_tf_call *call, const stack_tf_value *self, stack_report kind,
                                const stack_error *error)
{
    bool is_version = strcmp(stack_error_subject(error), "stack_version_id") == 0;
    if (is_version && is_set(self, "stack_version_id"))
        return "Plan again, with stack_version_id taken from the stack_config data source. To "
               "report again when some other value changes, put that in triggers.";
    if (!is_set(stack_tf_prior(call), NULL) && kind == STACK_REPORT_UPDATE)
        return "Apply the module first, so that the action gets the present inputs.";
    return "Plan again, without -refresh=false, so that the module reads the config anew.";
}

static stack_request *make_request(stack_tf_call *call, const stack_tf_value *self,
                                   stack_report kind)
{
    stack_request *request = client_request(call, self);
    stack_request_set_phone_home_url(request, stack_tf_string(self, "phone_home_url"));
    stack_request_set_phone_home_type(request, stack_tf_string(self, "phone_home_type"));
    set_payload(request, payload_of(self));
    add_inputs(request, stack_tf_get(self, "inputs"));
    add_inputs(request, stack_tf_get(self, "inputs_wo"));
    if (kind != STACK_REPORT_DELETE)
        set_stamp(call, request, self, kind);
    return request;
}

static void explain_failure(stack_tf_call *call, const stack_tf_value *self, stack_report kind,
                            stack_status status, const stack_error *error)
{
    const char *message = stack_error_message(error);
    /* A lost Delete must not fail a destroy. An interrupted one can still be sent next time. */
    if (kind == STACK_REPORT_DELETE && status != STACK_ERROR_CANCELLED) {
        stack_tf_warning(call, NULL, "phone home delete failed",
                         "%s\n\nThe resource is removed from the state all the same. %s", message,
                         resend_advice(call, self, error));
        return;
    }
    const stack_tf_value *argument = argument_at_fault(self, status, error);
    if (status == STACK_ERROR_STALE)
        stack_tf_error(call, argument, "phone home failed", "%s\n\n%s", message,
                       stale_advice(call, self, kind, error));
    else
        stack_tf_error(call, argument, "phone home failed", "%s", message);
}

void send_report(stack_tf_call *call, const stack_tf_value *self, stack_report kind)
{
    stack_request *request = make_request(call, self, kind);
    stack_error *error = NULL;
    stack_status status = stack_phone_home(request, kind, &error);
    if (status != STACK_OK)
        explain_failure(call, self, kind, status, error);
    stack_error_free(error);
    stack_request_free(request);
}
