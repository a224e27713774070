/* The body of a report: the caller's JSON as written, and the keys that are ours to set. */
#include "stack/report/report.h"

#include "stack/config/config.h"
#include "stack/report/payload.h"
#include "stack/routes.h"

/* ---- Inputs ---- */

/* The control plane stores an object as JSON text, so it takes such text for the object too. */
static stack__json install_inputs_of(stack__arena *arena, stack__json payload)
{
    stack__json found = stack__json_get(payload, "install_inputs"), inner = {0};
    if (found.kind != STACK__JSON_STRING)
        return found;
    size_t length;
    const char *text = stack__json_decode(arena, found, &length);
    return text && stack__json_parse(&inner, text, length, NULL) ? inner : (stack__json){0};
}

bool stack__report_gather(stack__report *report, stack__arena *arena, const stack_request *request)
{
    *report = (stack__report){.request = request};
    if (request->inputs.last) {
        stack__inputs_from_added(&report->inputs, arena, &request->inputs);
        report->inputs.replace_key = true;
    } else if (stack__route_takes_inputs(request)) {
        stack__inputs_from_json(&report->inputs, arena,
                                stack__json_get(request->payload, "inputs"));
    }
    stack__inputs_from_json(&report->install_inputs, arena,
                            install_inputs_of(arena, request->payload));
    return !arena->failed;
}

/* Sent again, they would overwrite a change that was made since. */
static void drop_acknowledged(stack__report *report)
{
    stack__inputs *inputs = &report->inputs;
    bool is_from_payload = !inputs->replace_key;
    size_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        if (is_from_payload ? report->request->payload_is_acknowledged
                            : inputs->items[i].is_acknowledged)
            inputs->replace_key = true;
        else
            inputs->items[kept++] = inputs->items[i];
    }
    inputs->count = kept;
}

/* The control plane applies both keys, so a copy of the old value would undo the new one. */
static void prefer_inputs(stack__report *report)
{
    for (size_t i = 0; i < report->inputs.count; i++) {
        const stack__input *input = &report->inputs.items[i];
        stack__input *copy = stack__inputs_find(&report->install_inputs, input->name);
        if (!copy || !input->value.data)
            continue;
        if (copy->value.data && stack__text_order(copy->value, input->value) == 0)
            continue;
        *copy = *input;
        report->install_inputs.replace_key = true;
    }
}

/* The control plane would empty the input, but null is how a withheld or unset one is written. */
static void drop_nulls(stack__inputs *inputs)
{
    size_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i].written.kind == STACK__JSON_NULL)
            inputs->replace_key = true;
        else
            inputs->items[kept++] = inputs->items[i];
    }
    inputs->count = kept;
}

static stack_status refuse_withheld(const stack__inputs *inputs, stack__failure *failure)
{
    for (size_t i = 0; i < inputs->count; i++) {
        const stack__text value = inputs->items[i].value;
        if (stack__text_has_gap(value.data, value.length))
            return stack__failure_set(
                failure, STACK_ERROR_INVALID, "inputs",
                "The input \"%.200s\" has " STACK_WITHHELD " in place of a secret, "
                "and would overwrite the real value. Leave it out of the report, or "
                "take it from a config that has its secrets.",
                inputs->items[i].name.data);
    }
    return STACK_OK;
}

static stack_status check_added_inputs(const stack__report *report, stack__failure *failure)
{
    for (size_t i = 0; report->request->inputs.last && i < report->inputs.count; i++)
        if (!report->inputs.items[i].value.data)
            return stack__failure_set(
                failure, STACK_ERROR_INVALID, "inputs",
                "The input \"%.200s\" needs a value in UTF-8. Encode binary data, "
                "for example as base64.",
                report->inputs.items[i].name.data);
    return STACK_OK;
}

/* ---- The whole ---- */

static stack_status check_outputs(const stack__inputs *outputs, stack__failure *failure)
{
    for (size_t i = 0; i < outputs->count; i++)
        if (!outputs->items[i].value.data)
            return stack__failure_set(
                failure, STACK_ERROR_INVALID, "output",
                "The output \"%.200s\" is NULL or not UTF-8, and a report without it would erase "
                "it. Set it to text, which may be empty.",
                outputs->items[i].name.data);
    return STACK_OK;
}

static stack_status check_request(const stack_request *request, stack_report kind,
                                  stack__failure *failure)
{
    if (kind < STACK_REPORT_CREATE || kind > STACK_REPORT_DELETE)
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, NULL,
            "A report is a Create, an Update or a Delete; %d is none of them.", (int)kind);
    *failure = request->payload_failure;
    /* The control plane stores nothing of a Delete, so nothing else may hold one up. */
    if (failure->status != STACK_OK || kind == STACK_REPORT_DELETE)
        return failure->status;
    if (!request->has_payload && !request->outputs.last)
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, "payload",
            "A Create or an Update replaces all of the stack's outputs, so one "
            "without a payload would erase them. Set the payload, to {} if the "
            "stack has none, or set each output.");
    *failure = request->stamp_failure;
    if (failure->status != STACK_OK)
        return failure->status;
    return stack__payload_check_arrays(request->payload, failure);
}

stack_status stack__report_make(stack__report *report, stack__arena *arena,
                                const stack_request *request, stack_report kind,
                                stack__failure *failure)
{
    *report = (stack__report){.request = request};
    if (check_request(request, kind, failure) != STACK_OK)
        return failure->status;
    if (!stack__report_gather(report, arena, request) ||
        !stack__inputs_from_added(&report->outputs, arena, &request->outputs))
        return stack__failure_no_memory(failure);
    report->kind = kind;
    if (check_added_inputs(report, failure) != STACK_OK)
        return failure->status;
    /* While a payload stays, so does what an input has replaced in it. */
    if (request->payload_is_acknowledged)
        prefer_inputs(report);
    drop_acknowledged(report);
    prefer_inputs(report);
    drop_nulls(&report->inputs);
    drop_nulls(&report->install_inputs);
    if (kind == STACK_REPORT_DELETE)
        return STACK_OK;
    if (check_outputs(&report->outputs, failure) != STACK_OK)
        return failure->status;
    if (refuse_withheld(&report->inputs, failure) != STACK_OK)
        return failure->status;
    return refuse_withheld(&report->install_inputs, failure);
}

/* ---- Writing ---- */

static bool is_replaced(const stack__report *report, stack__json key)
{
    return stack__json_is(key, "request_type") ||
           (report->request->phone_home_type.data && stack__json_is(key, "phone_home_type")) ||
           (report->inputs.replace_key && stack__json_is(key, "inputs")) ||
           (report->install_inputs.replace_key && stack__json_is(key, "install_inputs"));
}

/* `name` is room to decode the key in. */
static bool is_set_by_name(const stack__report *report, stack__json key, stack__buffer *name)
{
    stack__buffer_truncate(name, 0);
    return report->outputs.count > 0 && stack__json_append_decoded(name, key) &&
           stack__inputs_find(&report->outputs,
                              (stack__text){stack__buffer_text(name), name->length});
}

static void write_joined(stack__buffer *body, stack__json key, stack__json array)
{
    const char *separator = "";
    stack__json_emit_copy(body, key, (stack__json){0});
    stack__buffer_byte(body, '"');
    for (stack__json item = {0}; stack__json_next(array, NULL, &item); separator = ",") {
        size_t quote = item.kind == STACK__JSON_STRING ? 1 : 0;
        stack__buffer_string(body, separator);
        stack__buffer_append(body, item.text + quote, item.length - 2 * quote);
    }
    stack__buffer_byte(body, '"');
}

static void write_payload(stack__buffer *body, const stack__report *report)
{
    stack__buffer name = {0};
    for (stack__json key, item = {0}; stack__json_next(report->request->payload, &key, &item);) {
        if (is_replaced(report, key) || is_set_by_name(report, key, &name))
            continue;
        if (item.kind == STACK__JSON_ARRAY && stack__payload_can_join(item))
            write_joined(body, key, item);
        else
            stack__json_emit_copy(body, key, item);
    }
    body->failed |= name.failed;
    stack__buffer_free(&name);
}

static void write_outputs(stack__buffer *body, const stack__inputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++)
        stack__json_emit_text(body, outputs->items[i].name.data, outputs->items[i].value.data);
}

static void write_inputs(stack__buffer *body, const char *key, const stack__inputs *inputs)
{
    if (!inputs->replace_key || inputs->count == 0)
        return;
    stack__json_emit(body, "\"%s\":{", key);
    for (size_t i = 0; i < inputs->count; i++) {
        const stack__input *input = &inputs->items[i];
        stack__json_emit_key(body, input->name.data, input->name.length);
        if (input->written.kind == STACK__JSON_ABSENT)
            stack__json_emit_string(body, input->value.data, input->value.length);
        else
            stack__json_emit_copy(body, (stack__json){0}, input->written);
    }
    stack__buffer_byte(body, '}');
}

stack_status stack__report_write(stack__buffer *body, const stack__report *report,
                                 stack__failure *failure)
{
    static const char *const names[] = {[STACK_REPORT_CREATE] = "Create",
                                        [STACK_REPORT_UPDATE] = "Update",
                                        [STACK_REPORT_DELETE] = "Delete"};
    body->limit = STACK__MAX_DOCUMENT;
    stack__json_emit(body, "{");
    stack__json_emit_text(body, "request_type", names[report->kind]);
    stack__json_emit_text(body, "phone_home_type", report->request->phone_home_type.data);
    write_payload(body, report);
    write_outputs(body, &report->outputs);
    write_inputs(body, "install_inputs", &report->install_inputs);
    write_inputs(body, "inputs", &report->inputs);
    if (!stack__buffer_byte(body, '}'))
        return body->too_large ? stack__payload_fail_too_large(failure)
                               : stack__failure_no_memory(failure);
    return STACK_OK;
}

stack_status stack_report_body(char **json, const stack_request *request, stack_report kind,
                               stack_error **error)
{
    stack__failure failure = {0};
    stack__arena arena = {0};
    stack__buffer body = {0};
    stack__report report;
    if (!json) {
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL, "The out-parameter is NULL.");
        return stack__failure_export(&failure, error);
    }
    if (!request)
        stack__failure_no_memory(&failure);
    else if (request->failure.status != STACK_OK)
        failure = request->failure;
    else if (stack__report_make(&report, &arena, request, kind, &failure) == STACK_OK)
        stack__report_write(&body, &report, &failure);
    if (failure.status != STACK_OK)
        stack__buffer_free(&body);
    stack__arena_free(&arena);
    *json = body.data;
    return stack__failure_export(&failure, error);
}
