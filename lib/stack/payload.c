/* The body of a report: the caller's JSON as written, and the keys that are ours to set. */
#include "base/utf8.h"
#include "stack/request.h"

enum {
    MAX_NAMED_KEYS = 5,
    MAX_KEY_SHOWN = 100
};

static stack_status too_large(stack__fault *fault)
{
    return stack__fail(fault, STACK_ERROR_LIMIT, "payload",
                       "The payload is larger than %d MiB, which is the limit. Report less.",
                       STACK__MAX_DOCUMENT_MIB);
}

stack_status stack__payload_parse(stack__json *payload, const char *json, size_t length,
                                  stack__fault *fault)
{
    *payload = (stack__json){0};
    if (!json || length == 0)
        return STACK_OK;
    if (length > STACK__MAX_DOCUMENT)
        return too_large(fault);
    stack__json parsed;
    stack__json_error problem;
    if (!stack__json_parse(&parsed, json, length, &problem))
        return stack__fail_json(fault, STACK_ERROR_INVALID, "payload", "The payload", &problem);
    if (parsed.kind != STACK__JSON_OBJECT)
        return stack__fail(fault, STACK_ERROR_INVALID, "payload",
                           "The payload must be a JSON object, such as {\"vpc_id\": \"vpc-1\"}, "
                           "but it is %s.",
                           stack__json_kind_name(parsed.kind));
    if (!stack__utf8_valid(parsed.text, parsed.length))
        return stack__fail(fault, STACK_ERROR_INVALID, "payload",
                           "The payload is not valid UTF-8. Save it in that encoding.");
    *payload = parsed;
    return STACK_OK;
}

stack_status stack_payload_check(bool *has_inputs, const char *json, size_t length,
                                 stack_error **error)
{
    stack__fault fault = {0};
    stack__json payload;
    stack__payload_parse(&payload, json, length, &fault);
    if (has_inputs)
        *has_inputs = stack__json_get(payload, "inputs").kind != STACK__JSON_ABSENT;
    return stack__fault_export(&fault, error);
}

static void append_key(stack__buffer *out, stack__json key)
{
    size_t length = key.length - 2, shown = length < MAX_KEY_SHOWN ? length : MAX_KEY_SHOWN;
    while (!stack__utf8_valid(key.text + 1, shown))
        shown--;
    stack__buffer_byte(out, '"');
    stack__utf8_append_printable(out, key.text + 1, shown);
    stack__buffer_string(out, shown < length ? "...\"" : "\"");
}

/* Leaves `out` empty if there are none. */
static void describe_arrays(stack__buffer *out, stack__json payload)
{
    size_t count = 0;
    for (stack__json key, item = {0}; stack__json_next(payload, &key, &item);) {
        if (item.kind != STACK__JSON_ARRAY || ++count > MAX_NAMED_KEYS)
            continue;
        stack__buffer_string(out, count == 1 ? "The payload has an array under " : ", ");
        append_key(out, key);
    }
    if (count > MAX_NAMED_KEYS)
        stack__buffer_format(out, " and %zu more", count - MAX_NAMED_KEYS);
    if (count > 0)
        stack__buffer_string(out, ". The hosted control plane stores [\"a\",\"b\"] as the text "
                                  "[a b], which cannot be read back as a list. Send a string, such "
                                  "as join(\",\", list) or jsonencode(list) gives.");
}

stack_status stack_payload_warning(char **warning, const char *json, size_t length,
                                   stack_error **error)
{
    stack__fault fault = {0};
    stack__buffer text = {0};
    stack__json payload;
    if (!warning) {
        stack__fail(&fault, STACK_ERROR_INVALID, NULL, "The warning out-parameter is NULL.");
        return stack__fault_export(&fault, error);
    }
    if (stack__payload_parse(&payload, json, length, &fault) == STACK_OK)
        describe_arrays(&text, payload);
    if (text.failed) {
        stack__buffer_free(&text);
        stack__fail_memory(&fault);
    }
    *warning = text.data;
    return stack__fault_export(&fault, error);
}

static bool is_replaced(const stack_request *request, const stack__inputs *inputs, stack__json key)
{
    return stack__json_is(key, "request_type") ||
           (request->phone_home_type.data && stack__json_is(key, "phone_home_type")) ||
           (inputs && stack__json_is(key, "inputs"));
}

static void write_inputs(stack__buffer *body, const stack__inputs *inputs)
{
    stack__emit(body, "\"inputs\":{");
    for (size_t i = 0; i < inputs->count; i++) {
        stack__emit_key(body, inputs->items[i].name, inputs->items[i].name_length);
        stack__emit_string(body, inputs->items[i].value, inputs->items[i].value_length);
    }
    stack__buffer_byte(body, '}');
}

stack_status stack__payload_write(stack__buffer *body, const stack_request *request,
                                  stack_report kind, const stack__inputs *inputs,
                                  stack__fault *fault)
{
    static const char *const names[] = {[STACK_REPORT_CREATE] = "Create",
                                        [STACK_REPORT_UPDATE] = "Update",
                                        [STACK_REPORT_DELETE] = "Delete"};
    if (kind < STACK_REPORT_CREATE || kind > STACK_REPORT_DELETE)
        return stack__fail(fault, STACK_ERROR_INVALID, NULL,
                           "A report is a Create, an Update or a Delete; %d is none of them.",
                           (int)kind);
    body->limit = STACK__MAX_DOCUMENT;
    stack__emit(body, "{");
    stack__emit_text(body, "request_type", names[kind]);
    stack__emit_text(body, "phone_home_type", request->phone_home_type.data);
    for (stack__json key, item = {0}; stack__json_next(request->payload, &key, &item);)
        if (!is_replaced(request, inputs, key))
            stack__emit_copy(body, key, item);
    if (inputs)
        write_inputs(body, inputs);
    if (!stack__buffer_byte(body, '}'))
        return body->too_large ? too_large(fault) : stack__fail_memory(fault);
    return STACK_OK;
}
