#include "stack/request.h"

#include "stack/report/payload.h"
#include "stack/report/report.h"
#include "stack/setting.h"
#include "util/base/utf8.h"
#include "util/base/wipe.h"

#include <stdlib.h>
#include <string.h>

stack_request *stack_request_new(stack_client *client)
{
    stack_request *request = calloc(1, sizeof *request);
    if (!request)
        return NULL;
    request->client = client;
    request->deadline_ms = INT64_MAX;
    request->cancel_fd = -1;
    return request;
}

void stack_request_free(stack_request *request)
{
    if (!request)
        return;
    stack__wipe_free_string(request->phone_home_id);
    stack__wipe_free_string(request->install_id);
    stack__wipe_free_string(request->phone_home_url);
    stack__wipe_free_string(request->user_agent);
    stack__buffer_free(&request->phone_home_type);
    stack__buffer_free(&request->payload_text);
    stack__inputs_clear(&request->inputs);
    stack__inputs_clear(&request->outputs);
    stack__stamp_free(&request->stamp);
    for (size_t i = 0; i < request->header_count; i++)
        stack__wipe_free_string(request->headers[i]);
    free(request);
}

/* Once one of its lasting settings is bad, no later one can make the request usable. */
static bool is_usable(const stack_request *request)
{
    return request && request->failure.status == STACK_OK;
}

static void set_id(stack_request *request, char **setting, const char *name, const char *id)
{
    stack__setting_store_text(setting, name, id, &request->failure);
    /* Escaping leaves dots alone, and as a path segment these two would change the route. */
    if (*setting && (!strcmp(*setting, ".") || !strcmp(*setting, "..")))
        stack__failure_set(&request->failure, STACK_ERROR_INVALID, name,
                           "%s cannot be \".\" or \"..\". Copy it from the install's page.", name);
}

void stack_request_set_phone_home_id(stack_request *request, const char *id)
{
    if (is_usable(request))
        set_id(request, &request->phone_home_id, "phone_home_id", id);
}

void stack_request_set_install_id(stack_request *request, const char *id)
{
    if (is_usable(request))
        set_id(request, &request->install_id, "install_id", id);
}

void stack_request_set_phone_home_url(stack_request *request, const char *url)
{
    if (is_usable(request))
        stack__setting_store_text(&request->phone_home_url, "phone_home_url", url,
                                  &request->failure);
}

void stack_request_set_phone_home_type(stack_request *request, const char *type)
{
    if (!is_usable(request))
        return;
    stack__buffer_free(&request->phone_home_type);
    if (type && !stack__buffer_string(&request->phone_home_type, type))
        stack__failure_no_memory(&request->failure);
}

void stack_request_set_payload(stack_request *request, const char *json, size_t length)
{
    if (!is_usable(request))
        return;
    stack__json parsed;
    stack__buffer_free(&request->payload_text);
    request->payload = (stack__json){0};
    request->payload_failure = (stack__failure){0};
    request->has_payload = true;
    request->payload_is_acknowledged = false;
    if (stack__payload_parse(&parsed, json, length, &request->payload_failure) != STACK_OK ||
        parsed.kind == STACK__JSON_ABSENT)
        return;
    if (!stack__buffer_append(&request->payload_text, parsed.text, parsed.length)) {
        stack__failure_no_memory(&request->payload_failure);
        return;
    }
    request->payload = parsed;
    request->payload.text = request->payload_text.data;
}

void stack_request_set_output(stack_request *request, const char *name, const char *value)
{
    if (!is_usable(request))
        return;
    if (!name || !*name || !stack__utf8_valid(name, strlen(name))) {
        stack__failure_set(&request->failure, STACK_ERROR_INVALID, "output",
                           "Every output needs a name, in UTF-8.");
        return;
    }
    if (stack__words_have("request_type phone_home_type inputs install_inputs", name,
                          strlen(name))) {
        stack__failure_set(&request->failure, STACK_ERROR_INVALID, "output",
                           "An output cannot be named \"%s\", which has its own meaning in a "
                           "report. Use another name; inputs and the type have their own setters.",
                           name);
        return;
    }
    /* Left out, a bad value would erase the output. So it fails the report. */
    stack__text text = {0};
    if (value && stack__utf8_valid(value, strlen(value)))
        text = stack__text_from(value);
    if (!stack__inputs_add(&request->outputs, stack__text_from(name), text))
        stack__failure_no_memory(&request->failure);
}

void stack_request_add_input(stack_request *request, const char *name, const char *value,
                             size_t value_length)
{
    if (!is_usable(request))
        return;
    if (!name || !*name || !stack__utf8_valid(name, strlen(name))) {
        stack__failure_set(&request->failure, STACK_ERROR_INVALID, "inputs",
                           "Every input needs a name, in UTF-8.");
        return;
    }
    /* A bad value fails the report, unless a later one replaces it. */
    stack__text text = {0};
    if (value && stack__utf8_valid(value, value_length))
        text = (stack__text){value, value_length};
    if (!stack__inputs_add(&request->inputs, stack__text_from(name), text))
        stack__failure_no_memory(&request->failure);
}

void stack_request_set_stamp(stack_request *request, const char *stamp)
{
    if (!is_usable(request))
        return;
    stack__stamp_free(&request->stamp);
    request->stamp_failure = (stack__failure){0};
    if (stamp)
        stack__stamp_parse(&request->stamp, stamp, &request->stamp_failure);
}

void stack_request_set_stack_version_id(stack_request *request, const char *id)
{
    if (!is_usable(request))
        return;
    stack__setting_store_text(&request->stamp.version, "stack_version_id", id, &request->failure);
    request->stamp.has_version = id != NULL;
}

/* False when memory runs out. */
static bool stamp_report(stack__stamp *stamp, const stack_request *previous)
{
    if (previous->failure.status == STACK_ERROR_NO_MEMORY ||
        previous->payload_failure.status == STACK_ERROR_NO_MEMORY)
        return false;
    /* A report that cannot be sent set no input. */
    if (!is_usable(previous) || previous->payload_failure.status != STACK_OK ||
        !previous->install_id)
        return true;
    stack__arena arena = {0};
    stack__report report;
    bool ok = stack__report_gather(&report, &arena, previous) &&
              stack__stamp_add_reported(stamp, previous->install_id, &report.inputs) &&
              stack__stamp_add_reported(stamp, previous->install_id, &report.install_inputs);
    stack__arena_free(&arena);
    return ok;
}

void stack_request_set_previous_report(stack_request *request, const stack_request *previous)
{
    if (!is_usable(request))
        return;
    stack__stamp_clear_inputs(&request->stamp);
    if (!previous || !stamp_report(&request->stamp, previous))
        stack__failure_no_memory(&request->failure);
}

void stack_request_set_user_agent(stack_request *request, const char *products)
{
    if (!is_usable(request))
        return;
    stack__setting_store_text(&request->user_agent, "user_agent", products, &request->failure);
    if (request->user_agent && stack__text_has_control(request->user_agent))
        stack__failure_set(
            &request->failure, STACK_ERROR_INVALID, "user_agent",
            "The user agent holds a line break or another control character. Remove it.");
}

void stack_request_set_deadline_ms(stack_request *request, int64_t milliseconds)
{
    if (request)
        request->deadline_ms = milliseconds > 0 ? milliseconds : 0;
}

void stack_request_set_cancel_fd(stack_request *request, int fd)
{
    if (request)
        request->cancel_fd = fd;
}

void stack_request_set_keep_answer(stack_request *request, bool keep)
{
    if (request)
        request->keeps_answer = keep;
}
