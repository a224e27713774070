#include "stack/request.h"

#include "base/utf8.h"
#include "base/wipe.h"
#include "stack/setting.h"

#include <stdlib.h>
#include <string.h>

stack_request *stack_request_new(stack_client *client)
{
    stack_request *request = calloc(1, sizeof *request);
    if (!request)
        return NULL;
    request->client = client;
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
    stack__wipe_free_string(request->stack_version_id);
    stack__buffer_free(&request->phone_home_type);
    stack__buffer_free(&request->payload_text);
    stack__arena_free(&request->input_arena);
    stack__arena_free(&request->previous_arena);
    for (size_t i = 0; i < request->header_count; i++)
        stack__wipe_free_string(request->headers[i]);
    free(request);
}

/* Once a setting is bad, no later one can make the request usable. */
static bool is_usable(const stack_request *request)
{
    return request && request->fault.status == STACK_OK;
}

static void set_id(stack_request *request, char **setting, const char *name, const char *id)
{
    stack__set_text(setting, name, id, &request->fault);
    /* Escaping leaves dots alone, and as a path segment these two would change the route. */
    if (*setting && (!strcmp(*setting, ".") || !strcmp(*setting, "..")))
        stack__fail(&request->fault, STACK_ERROR_INVALID, name,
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
        stack__set_text(&request->phone_home_url, "phone_home_url", url, &request->fault);
}

void stack_request_set_phone_home_type(stack_request *request, const char *type)
{
    if (!is_usable(request))
        return;
    stack__buffer_free(&request->phone_home_type);
    if (type && !stack__buffer_string(&request->phone_home_type, type))
        stack__fail_memory(&request->fault);
}

void stack_request_set_payload(stack_request *request, const char *json, size_t length)
{
    if (!is_usable(request))
        return;
    stack__buffer_free(&request->payload_text);
    if (stack__payload_parse(&request->payload, json, length, &request->fault) != STACK_OK ||
        request->payload.kind == STACK__JSON_ABSENT)
        return;
    if (!stack__buffer_append(&request->payload_text, request->payload.text,
                              request->payload.length))
        stack__fail_memory(&request->fault);
    request->payload.text = request->payload_text.data;
}

static void store_input(stack_request *request, const char *name, const char *value, size_t length)
{
    stack__arena *arena = &request->input_arena;
    stack__input *input = stack__arena_alloc(arena, sizeof *input);
    stack__input filled = {
        .earlier = request->last_input,
        .position = request->last_input ? request->last_input->position + 1 : 0,
        .name = stack__arena_copy(arena, name, strlen(name)),
        .value = stack__arena_copy(arena, value, length),
        .name_length = strlen(name),
        .value_length = length,
    };
    if (!input || arena->failed) {
        stack__fail_memory(&request->fault);
        return;
    }
    *input = filled;
    request->last_input = input;
}

void stack_request_add_input(stack_request *request, const char *name, const char *value,
                             size_t value_length)
{
    if (!is_usable(request))
        return;
    if (!name || !*name || !stack__utf8_valid(name, strlen(name)))
        stack__fail(&request->fault, STACK_ERROR_INVALID, "inputs",
                    "Every input needs a name, in UTF-8.");
    else if (!value || !stack__utf8_valid(value, value_length))
        stack__fail(&request->fault, STACK_ERROR_INVALID, "inputs",
                    "The input \"%.200s\" needs a value in UTF-8. Encode binary data, for example "
                    "as base64.",
                    name);
    else
        store_input(request, name, value, value_length);
}

void stack_request_set_stack_version_id(stack_request *request, const char *id)
{
    if (!is_usable(request))
        return;
    stack__set_text(&request->stack_version_id, "stack_version_id", id, &request->fault);
    request->has_stack_version = id != NULL;
}

static bool copy_previous(stack_request *request, const stack_request *previous)
{
    stack__arena *arena = &request->previous_arena;
    stack__inputs inputs;
    const char *id = stack__arena_copy(arena, previous->install_id, strlen(previous->install_id));
    if (!id || !stack__inputs_gather(&inputs, arena, previous))
        return false;
    for (size_t i = 0; previous->last_input && i < inputs.count; i++) {
        stack__input *input = &inputs.items[i];
        input->earlier = NULL;
        input->name = stack__arena_copy(arena, input->name, input->name_length);
        input->value = stack__arena_copy(arena, input->value, input->value_length);
    }
    request->previous_install_id = id;
    request->previous_inputs = inputs;
    return !arena->failed;
}

void stack_request_set_previous_report(stack_request *request, const stack_request *previous)
{
    if (!is_usable(request))
        return;
    stack__arena_free(&request->previous_arena);
    request->previous_inputs = (stack__inputs){0};
    /* A report that cannot be sent set no input, and neither does one in generation 1. */
    bool set_inputs = is_usable(previous) && previous->install_id && !previous->phone_home_id;
    if (!previous || previous->fault.status == STACK_ERROR_NO_MEMORY ||
        (set_inputs && !copy_previous(request, previous)))
        stack__fail_memory(&request->fault);
}

void stack_request_set_user_agent(stack_request *request, const char *products)
{
    if (!is_usable(request))
        return;
    stack__set_text(&request->user_agent, "user_agent", products, &request->fault);
    if (request->user_agent && stack__has_control(request->user_agent))
        stack__fail(&request->fault, STACK_ERROR_INVALID, "user_agent",
                    "The user agent holds a line break or another control character. Remove it.");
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
