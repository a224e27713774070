/* Whether a report was made for a state of the install that has since passed. */
#include "stack/config/config.h"
#include "stack/report/report.h"
#include "stack/routes.h"

#include <string.h>

#define NOT_SENT "The report is out of date and was not sent: "

enum {
    MAX_NAMED_INPUTS = 5
};

typedef struct check {
    stack__call *call;
    stack__report *report;
    const stack_value *current; /* The install's inputs, as they are now. */
    size_t undone;
} check;

/* ---- What there is to compare ---- */

static bool is_stamp_of_install(const stack_request *request)
{
    const char *stamped = request->stamp.install_id;
    return !stamped || !*stamped || strcmp(stamped, request->install_id) == 0;
}

stack_status stack__report_check_stamp(const stack_request *request, stack__failure *failure)
{
    if (!request->stamp.is_from_config || is_stamp_of_install(request))
        return STACK_OK;
    return stack__failure_set(
        failure, STACK_ERROR_INVALID, "stamp",
        "The stamp is of install %.200s, and the report is for %.200s. Take both "
        "from the same config.",
        request->stamp.install_id, request->install_id);
}

static bool compares_version(const stack_request *request)
{
    return request->stamp.has_version && stack__route_lands_on_newest(request);
}

/* "install_inputs" is an output too, so it cannot be left out once it is acknowledged. */
static bool is_resent(const stack__report *report, const stack__input *input)
{
    return report->request->payload_is_acknowledged &&
           !stack__inputs_find(&report->inputs, input->name);
}

static bool has_compared_input(const stack__report *report, const stack__inputs *inputs)
{
    const stack_request *request = report->request;
    for (size_t i = 0; i < inputs->count; i++) {
        const stack__input *input = &inputs->items[i];
        if (is_resent(report, input))
            return true;
        if (is_stamp_of_install(request) && stack__stamp_has(&request->stamp, input->name))
            return true;
    }
    return false;
}

bool stack__report_may_be_stale(const stack__report *report)
{
    return compares_version(report->request) || has_compared_input(report, &report->inputs) ||
           has_compared_input(report, &report->install_inputs);
}

/* ---- Comparing ---- */

static stack_status check_version(stack__call *call, const stack_config *config)
{
    const stack_request *request = call->request;
    const char *stamped = request->stamp.version ? request->stamp.version : "";
    const char *newest = stack_config_string(config, "stack_version_id");
    if (!compares_version(request) || strcmp(stamped, newest) == 0)
        return STACK_OK;
    return stack__failure_set(&call->failure, STACK_ERROR_STALE, "stack_version_id",
                              NOT_SENT
                              "it was made for stack version \"%.200s\", but the install's "
                              "newest is \"%.200s\", and a report marks the newest as applied. "
                              "Apply the newest, and report that.",
                              stamped, newest);
}

/* How the value on the control plane compares with the one that the report was made from. */
static stack__stamp_match compare_input(const check *self, const stack__input *input)
{
    const stack_request *request = self->report->request;
    const stack_value *now =
        stack__value_child(self->current, input->name.data, input->name.length);
    if (!now || !input->value.data)
        return STACK__STAMP_LACKS;
    const stack__text value = {now->text, now->length};
    if (stack__text_order(value, input->value) == 0)
        return STACK__STAMP_SAME;
    if (is_resent(self->report, input))
        return input->value.length ? STACK__STAMP_DIFFERENT : STACK__STAMP_EMPTIED;
    if (!is_stamp_of_install(request))
        return STACK__STAMP_LACKS;
    return stack__stamp_compare(&request->stamp, input->name, value);
}

static void name_input(check *self, const stack__input *input)
{
    stack__failure *failure = &self->call->failure;
    if (self->undone == 0)
        stack__failure_set(failure, STACK_ERROR_STALE, "inputs",
                           NOT_SENT "it would undo a change made on the control plane to ");
    if (self->undone < MAX_NAMED_INPUTS)
        stack__failure_append(failure, "%s\"%.100s\"", self->undone ? ", " : "", input->name.data);
    self->undone++;
}

/* Those in `named` have been named already, if they are stale. */
static void check_inputs(check *self, stack__inputs *inputs, const stack__inputs *named)
{
    size_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        const stack__input *input = &inputs->items[i];
        stack__stamp_match match = compare_input(self, input);
        /* The app's default cannot be told from someone's change. Inputs are merged, so leaving
         * this one out is right in both cases. */
        if (match == STACK__STAMP_EMPTIED && input->value.length == 0) {
            stack__call_log(
                self->call, STACK_LOG_INFO,
                "The input \"%.100s\" is empty, as it was before, and has a value on the "
                "control plane, so the report leaves it out.",
                input->name.data);
            inputs->replace_key = true;
            continue;
        }
        if (match == STACK__STAMP_DIFFERENT && !stack__inputs_find(named, input->name))
            name_input(self, input);
        inputs->items[kept++] = *input;
    }
    inputs->count = kept;
}

stack_status stack__report_refuse_stale(stack__call *call, stack__report *report,
                                        const stack_config *config)
{
    if (check_version(call, config) != STACK_OK)
        return call->failure.status;
    check self = {call, report, stack_config_find(config, "install_inputs"), 0};
    check_inputs(&self, &report->install_inputs, &(stack__inputs){0});
    check_inputs(&self, &report->inputs, &report->install_inputs);
    if (self.undone > MAX_NAMED_INPUTS)
        stack__failure_append(&call->failure, " and %zu more", self.undone - MAX_NAMED_INPUTS);
    if (self.undone > 0)
        stack__failure_append(&call->failure,
                              ". Make the report again from the config as it is now.");
    return call->failure.status;
}
