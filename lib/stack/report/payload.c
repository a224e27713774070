#include "stack/report/payload.h"

#include "util/base/utf8.h"

#include <string.h>

enum {
    MAX_NAMED_KEYS = 5,
    MAX_KEY_SHOWN = 100
};

stack_status stack__payload_fail_too_large(stack__failure *failure)
{
    return stack__failure_set(failure, STACK_ERROR_LIMIT, "payload",
                              "The payload is larger than %d MiB, which is the limit. Report less.",
                              STACK__MAX_DOCUMENT_MIB);
}

stack_status stack__payload_parse(stack__json *payload, const char *json, size_t length,
                                  stack__failure *failure)
{
    *payload = (stack__json){0};
    if (!json || length == 0)
        return STACK_OK;
    if (length > STACK__MAX_DOCUMENT)
        return stack__payload_fail_too_large(failure);
    stack__json parsed;
    stack__json_error problem;
    if (!stack__json_parse(&parsed, json, length, &problem))
        return stack__failure_json(failure, STACK_ERROR_INVALID, "payload", "The payload",
                                   &problem);
    if (parsed.kind != STACK__JSON_OBJECT)
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, "payload",
            "The payload must be a JSON object, such as {\"vpc_id\": \"vpc-1\"}, "
            "but it is %s.",
            stack__json_kind_name(parsed.kind));
    if (!stack__utf8_valid(parsed.text, parsed.length))
        return stack__failure_set(failure, STACK_ERROR_INVALID, "payload",
                                  "The payload is not valid UTF-8. Save it in that encoding.");
    *payload = parsed;
    return STACK_OK;
}

/* ---- Arrays ---- */

static bool has_comma(stack__json string)
{
    static const char escaped[] = "\\u002c";
    for (size_t i = 0; i < string.length; i++) {
        if (string.text[i] == ',' ||
            stack__text_equal_nocase(string.text + i, escaped, strlen(escaped)))
            return true;
        if (string.text[i] == '\\')
            i++;
    }
    return false;
}

bool stack__payload_can_join(stack__json array)
{
    for (stack__json item = {0}; stack__json_next(array, NULL, &item);) {
        if (item.kind == STACK__JSON_NULL || item.kind == STACK__JSON_ARRAY ||
            item.kind == STACK__JSON_OBJECT)
            return false;
        if (item.kind == STACK__JSON_STRING && has_comma(item))
            return false;
    }
    return true;
}

static void name_key(stack__failure *failure, stack__json key, size_t earlier)
{
    size_t length = key.length - 2, shown = length < MAX_KEY_SHOWN ? length : MAX_KEY_SHOWN;
    while (!stack__utf8_valid(key.text + 1, shown))
        shown--;
    if (earlier == 0)
        stack__failure_set(failure, STACK_ERROR_INVALID, "payload",
                           "The payload has an array that the control plane cannot store under ");
    if (earlier < MAX_NAMED_KEYS)
        stack__failure_append(failure, "%s\"%.*s%s\"", earlier ? ", " : "", (int)shown,
                              key.text + 1, shown < length ? "..." : "");
}

stack_status stack__payload_check_arrays(stack__json payload, stack__failure *failure)
{
    size_t count = 0;
    for (stack__json key, item = {0}; stack__json_next(payload, &key, &item);)
        if (item.kind == STACK__JSON_ARRAY && !stack__payload_can_join(item))
            name_key(failure, key, count++);
    if (count == 0)
        return STACK_OK;
    if (count > MAX_NAMED_KEYS)
        stack__failure_append(failure, " and %zu more", count - MAX_NAMED_KEYS);
    stack__failure_append(failure,
                          ". It keeps a list as text with commas between the items, so each "
                          "must be a number, a boolean or a string without a comma. Put any "
                          "other array inside an object, such as {\"items\": [...]}, which is "
                          "stored as JSON.");
    return failure->status;
}

/* ---- Checks for callers ---- */

/* Says whether the payload is good and has an "inputs" key. */
static bool check_for_inputs(const char *json, size_t length, stack__failure *failure)
{
    stack__json payload;
    if (stack__payload_parse(&payload, json, length, failure) != STACK_OK ||
        stack__payload_check_arrays(payload, failure) != STACK_OK)
        return false;
    return stack__json_get(payload, "inputs").kind != STACK__JSON_ABSENT;
}

stack_status stack_payload_check(bool *has_inputs, const char *json, size_t length,
                                 stack_error **error)
{
    stack__failure failure = {0};
    bool found = check_for_inputs(json, length, &failure);
    if (has_inputs)
        *has_inputs = found;
    return stack__failure_export(&failure, error);
}

stack_status stack_payload_warning(char **warning, const char *json, size_t length,
                                   stack_error **error)
{
    static const char words[] = "In generation 2 the control plane takes the payload's \"inputs\" "
                                "key as new values for the install's inputs, and redeploys what "
                                "depends on them.";
    stack__failure failure = {0};
    stack__buffer text = {0};
    if (!warning) {
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL,
                           "The warning out-parameter is NULL.");
        return stack__failure_export(&failure, error);
    }
    if (check_for_inputs(json, length, &failure) && !stack__buffer_string(&text, words))
        stack__failure_no_memory(&failure);
    *warning = text.data;
    return stack__failure_export(&failure, error);
}
