/* A payload that passes the check becomes a report that is one JSON object, with our request_type
 * and with every other member byte for byte. */
#include "stack/request.h"

#include <stdlib.h>
#include <string.h>

static bool next_foreign_member(stack__json object, stack__json *item)
{
    for (stack__json key; stack__json_next(object, &key, item);)
        if (!stack__json_is(key, "request_type") && !stack__json_is(key, "inputs"))
            return true;
    return false;
}

static void check_report(const stack_request *request)
{
    stack__buffer body = {0};
    stack__fault fault;
    stack__json sent, sent_item = {0};
    stack__arena arena = {0};
    stack__inputs inputs;
    if (!stack__inputs_gather(&inputs, &arena, request) ||
        stack__payload_write(&body, request, STACK_REPORT_UPDATE, &inputs, &fault) != STACK_OK ||
        !stack__json_parse(&sent, body.data, body.length, NULL) ||
        !stack__json_is(stack__json_get(sent, "request_type"), "Update") ||
        !stack__json_is(stack__json_get(stack__json_get(sent, "inputs"), "name"), "value"))
        abort();
    for (stack__json item = {0}; next_foreign_member(request->payload, &item);)
        if (!next_foreign_member(sent, &sent_item) || sent_item.length != item.length ||
            memcmp(sent_item.text, item.text, item.length) != 0)
            abort();
    stack__buffer_free(&body);
    stack__arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bool has_inputs;
    stack_error *error;
    stack_status status = stack_payload_check(&has_inputs, (const char *)data, size, &error);
    stack_error_free(error);

    stack_request *request = stack_request_new(NULL);
    stack_request_set_payload(request, (const char *)data, size);
    /* This decodes the payload's own inputs. */
    stack_request *next = stack_request_new(NULL);
    stack_request_set_install_id(request, "inl1");
    stack_request_set_previous_report(next, request);
    if (next->previous_inputs.count > 0 && !has_inputs)
        abort();
    stack_request_free(next);
    stack_request_add_input(request, "name", "value", strlen("value"));
    if (request->fault.status != status)
        abort();
    if (status == STACK_OK)
        check_report(request);
    stack_request_free(request);
    return 0;
}
