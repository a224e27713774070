#include "stack/stale.h"

#include "stack/config/config.h"

#include <string.h>

#define NOT_SENT "The report is stale and was not sent: "

enum {
    MAX_NAMED_INPUTS = 5
};

static bool is_same(const char *a, size_t a_length, const char *b, size_t b_length)
{
    return stack__compare_text(a, a_length, b, b_length) == 0;
}

/* Whether the previous report gave the same install this very value. */
static bool is_repeated(const stack_request *request, const stack__input *input)
{
    const stack__input *before = stack__inputs_find(&request->previous_inputs, input);
    return before && strcmp(request->previous_install_id, request->install_id) == 0 &&
           is_same(before->value, before->value_length, input->value, input->value_length);
}

bool stack__may_be_stale(const stack_request *request, const stack__inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (is_repeated(request, &inputs->items[i]))
            return true;
    return request->has_stack_version;
}

static stack_status check_version(stack__call *call, const stack_config *config)
{
    size_t length;
    const stack_request *request = call->request;
    const char *planned = request->stack_version_id ? request->stack_version_id : "";
    const char *newest = stack_value_string(stack_config_find(config, "stack_version_id"), &length);
    if (!request->has_stack_version || is_same(planned, strlen(planned), newest, length))
        return STACK_OK;
    return stack__fail(&call->fault, STACK_ERROR_STALE, "stack_version_id",
                       NOT_SENT "its stack_version_id is \"%.200s\", but the install's newest is "
                                "\"%.200s\", and a report marks the newest as applied. Take "
                                "stack_version_id from the config, and plan again.",
                       planned, newest);
}

static void name_input(stack__fault *fault, const stack__input *input, size_t earlier)
{
    if (earlier == 0)
        stack__fail(fault, STACK_ERROR_STALE, "inputs",
                    NOT_SENT "it would undo a change made on the control plane to ");
    if (earlier < MAX_NAMED_INPUTS)
        stack__fault_append(fault, "%s\"%.100s\"", earlier ? ", " : "", input->name);
}

static stack_status check_inputs(stack__call *call, stack__inputs *inputs,
                                 const stack_config *config)
{
    const stack_value *current = stack_config_find(config, "install_inputs");
    size_t kept = 0, undone = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        const stack__input *input = &inputs->items[i];
        const stack_value *now = stack__value_child(current, input->name, input->name_length);
        bool overwrites = now && is_repeated(call->request, input) &&
                          !is_same(now->text, now->length, input->value, input->value_length);
        /* "" reads back as the app's default, which cannot be told from someone's change. Inputs
         * are merged, so leaving this one out is right in both cases. */
        if (overwrites && input->value_length == 0) {
            stack__log(call, STACK_LOG_INFO,
                       "The input \"%.100s\" is empty, as it was before, and has a value on the "
                       "control plane, so the report leaves it out.",
                       input->name);
            continue;
        }
        if (overwrites)
            name_input(&call->fault, input, undone++);
        inputs->items[kept++] = *input;
    }
    inputs->count = kept;
    if (undone > MAX_NAMED_INPUTS)
        stack__fault_append(&call->fault, " and %zu more", undone - MAX_NAMED_INPUTS);
    if (undone > 0)
        stack__fault_append(&call->fault,
                            ", which this plan does not change. To pick the change up, plan again. "
                            "If you set such an input yourself, give it the control plane's value, "
                            "or overwrite that by reporting once without refuse_stale_reports.");
    return call->fault.status;
}

stack_status stack__refuse_stale(stack__call *call, stack__inputs *inputs,
                                 const stack_config *config)
{
    return check_version(call, config) == STACK_OK ? check_inputs(call, inputs, config)
                                                   : call->fault.status;
}
