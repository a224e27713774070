/* Takes a report. The checks come in the hosted control plane's order, so that a report with
 * several faults is refused for the same one. */
#include "tool/controlplane/exchange.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LISTED_NAMES_LENGTH = 1000
};

static bool check_inputs_shape(stack__exchange *exchange, stack__json inputs)
{
    bool ok = inputs.kind == STACK__JSON_ABSENT || inputs.kind == STACK__JSON_NULL ||
              inputs.kind == STACK__JSON_OBJECT;
    for (stack__json value = {0}; ok && stack__json_next(inputs, NULL, &value);)
        ok = value.kind == STACK__JSON_STRING;
    return ok || stack__exchange_refuse(exchange, 400, "invalid inputs",
                                        "inputs must be an object of strings");
}

static const char *request_type_of(stack__exchange *exchange, stack__json body)
{
    static const char *const types[] = {"Create", "Update", "Delete"};
    stack__json type = stack__json_get(body, "request_type");
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (stack__json_is(type, types[i]))
            return types[i];
    stack__exchange_refuse(exchange, 400, "invalid request type",
                           "request_type must be Create, Update or Delete");
    return NULL;
}

/* A file that leaves the field out stands for a server that does not send it. */
static bool check_version(stack__exchange *exchange)
{
    return !stack__json_is(stack__json_get(exchange->install.config, "stack_version_id"), "") ||
           stack__exchange_refuse(exchange, 404, "install stack version not found",
                                  "install stack version not found");
}

typedef struct name {
    const char *text;
    size_t length;
} name;

static name decode_name(stack__arena *arena, stack__json key)
{
    name decoded = {0};
    decoded.text = stack__json_decode(arena, key, &decoded.length);
    return decoded.text ? decoded : (name){"", 0};
}

static int compare_names(const void *left, const void *right)
{
    const name *a = left, *b = right;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return memcmp(a->text, b->text, a->length);
}

static void list_unknown(stack__buffer *unknown, stack__arena *arena, stack__json inputs,
                         stack__json declared)
{
    size_t count = 0;
    name *names = stack__arena_array(arena, stack__json_count(declared), sizeof *names);
    if (!names)
        return;
    for (stack__json key, value = {0}; stack__json_next(declared, &key, &value);)
        names[count++] = decode_name(arena, key);
    qsort(names, count, sizeof *names, compare_names);
    for (stack__json key, value = {0};
         unknown->length < MAX_LISTED_NAMES_LENGTH && stack__json_next(inputs, &key, &value);) {
        name wanted = decode_name(arena, key);
        if (!bsearch(&wanted, names, count, sizeof *names, compare_names))
            stack__buffer_format(unknown, "%s\"%.200s\"", unknown->length ? ", " : "", wanted.text);
    }
}

static bool check_input_names(stack__exchange *exchange, stack__json inputs)
{
    stack__json declared = stack__json_get(exchange->install.config, "install_inputs");
    if (stack__json_count(inputs) == 0)
        return true;
    if (declared.kind != STACK__JSON_OBJECT || stack__json_count(declared) == 0)
        return stack__exchange_refuse(exchange, 400, "invalid inputs",
                                      "the app has no inputs, so none can be reported");
    stack__buffer unknown = {0};
    list_unknown(&unknown, &exchange->arena, inputs, declared);
    bool ok = !unknown.length && !unknown.failed && !exchange->arena.failed;
    if (!ok)
        stack__exchange_refuse(exchange, 400, "invalid inputs",
                               "these are not customer inputs of the app: %s",
                               stack__buffer_text(&unknown));
    stack__buffer_free(&unknown);
    return ok;
}

static void acknowledge(stack__exchange *exchange, unsigned status)
{
    exchange->refusal = NULL;
    exchange->answer->status = status;
    stack__buffer_free(&exchange->answer->body);
    stack__buffer_string(&exchange->answer->body, exchange->phone_home_id ? "\"ok\"" : "{}");
}

static void record(stack__exchange *exchange, const char *type, stack__json inputs, unsigned status)
{
    const stack__plane_request *request = exchange->request;
    stack__buffer problem = {0}, user_agent = {0};
    stack__utf8_append_printable(&user_agent, request->user_agent, strlen(request->user_agent));
    stack__stored_report report = {
        .install_id = exchange->install.install_id,
        .generation = exchange->phone_home_id ? 1 : 2,
        .request_type = type,
        .user_agent = stack__buffer_text(&user_agent),
        .body = request->body->data,
        .body_length = request->body->length,
    };
    if (stack__store_add(exchange->plane->store, &report, inputs, &problem))
        acknowledge(exchange, status);
    else
        stack__exchange_refuse(exchange, 500, "database error", "the report was not stored: %s",
                               stack__buffer_text(&problem));
    stack__buffer_free(&problem);
    stack__buffer_free(&user_agent);
}

void stack__route_report(stack__exchange *exchange)
{
    bool is_generation_2 = !exchange->phone_home_id;
    stack__json body, none = {0};
    if ((is_generation_2 && !stack__exchange_authorize(exchange)) ||
        !stack__exchange_parse_body(exchange, &body))
        return;
    stack__json inputs = is_generation_2 ? stack__json_get(body, "inputs") : none;
    const char *type = check_inputs_shape(exchange, inputs) ? request_type_of(exchange, body) : 0;
    if (!type)
        return;

    bool is_delete = strcmp(type, "Delete") == 0;
    if (!stack__exchange_find_install(exchange)) {
        /* Generation 1 answers a Delete without looking at its ids. */
        if (is_delete && !is_generation_2 && exchange->answer->status == 404) {
            acknowledge(exchange, 200);
            exchange->refusal = "unknown ids; not stored";
        }
    } else if (is_delete) {
        record(exchange, type, none, 200);
    } else if (!is_generation_2 ||
               (check_version(exchange) && check_input_names(exchange, inputs))) {
        record(exchange, type, inputs, 201);
    }
}
