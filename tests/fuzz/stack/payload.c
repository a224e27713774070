/* A payload that passes the check becomes a report that is one JSON object, with our request_type,
 * no array directly under a key, and every other member byte for byte. */
#include "stack/request.h"

#include <stdlib.h>
#include <string.h>

static bool next_output(stack__json object, stack__json *item)
{
    for (stack__json key; stack__json_next(object, &key, item);)
        if (!stack__json_is(key, "request_type") && !stack__json_is(key, "inputs") &&
            !stack__json_is(key, "install_inputs"))
            return true;
    return false;
}

static bool is_sent_as(stack__json written, stack__json sent)
{
    if (written.kind == STACK__JSON_ARRAY)
        return sent.kind == STACK__JSON_STRING;
    return sent.length == written.length && memcmp(sent.text, written.text, written.length) == 0;
}

static void check_body(const char *body, stack__json payload)
{
    stack__json sent, sent_item = {0};
    if (!stack__json_parse(&sent, body, strlen(body), NULL) ||
        !stack__json_is(stack__json_get(sent, "request_type"), "Update") ||
        !stack__json_is(stack__json_get(stack__json_get(sent, "inputs"), "name"), "value"))
        abort();
    for (stack__json item = {0}; next_output(payload, &item);)
        if (!next_output(sent, &sent_item) || !is_sent_as(item, sent_item))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stack_status checked = stack_payload_check(NULL, (const char *)data, size, NULL);
    stack_request *request = stack_request_new(NULL);
    stack_request_set_install_id(request, "inl1");
    stack_request_set_payload(request, (const char *)data, size);

    /* These decode the payload's own inputs, and read the same bytes as a stamp. */
    stack_request *next = stack_request_new(NULL);
    stack_request_set_previous_report(next, request);
    if (request->payload_text.data)
        stack_request_set_stamp(next, request->payload_text.data);
    stack_request_free(next);

    char *body;
    stack_error *error;
    stack_request_add_input(request, "name", "value", strlen("value"));
    stack_status status = stack_report_body(&body, request, STACK_REPORT_UPDATE, &error);
    const char *subject = stack_error_subject(error);
    bool has_bad_input = subject && strcmp(subject, "inputs") == 0;
    if (status != checked && !has_bad_input)
        abort();
    if (body)
        check_body(body, request->payload);
    stack_string_free(body);
    stack_error_free(error);
    stack_request_free(request);
    return 0;
}
