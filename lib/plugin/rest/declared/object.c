#include "plugin/rest/declared/object.h"

#include "plugin/rest/client.h"
#include "plugin/rest/declared/fill.h"

#include <string.h>

#define NOT_FOUND "404 410"

const char *stack__rest_status_of(stack_tf_call *call, const stack__rest_model *rest,
                                  stack__json object)
{
    const char *field = rest->declared->status.field;
    return field ? stack__rest_json_text(call, stack__rest_pick(call, object, field)) : NULL;
}

bool stack__rest_status_is(const char *status, const char *values)
{
    return status && stack__words_have(values, status, strlen(status));
}

static bool is_success(const stack_rest_reply *reply)
{
    return reply->status / 100 == 2;
}

/* False, with an error, if a wrong `url` could have given this reply too. */
static bool means_gone(stack_tf_call *call, const stack__rest_model *rest,
                       const stack_rest_reply *reply, const stack_tf_value *values)
{
    const char *says = rest->gone.says;
    bool is_gone =
        !says || !*says || stack__text_find(reply->body, reply->length, says, strlen(says));
    if (is_gone && rest->gone.confirm) {
        reply = stack_rest_send(call, &(const stack_rest_request){.path = rest->gone.confirm,
                                                                  .values = values,
                                                                  .expected = NOT_FOUND});
        if (!reply)
            return false;
        is_gone = is_success(reply) && stack__rest_parse(reply).kind != STACK__JSON_ABSENT;
    }
    if (!is_gone)
        stack__rest_reject(call, reply, "Cannot tell whether the object exists",
                           "The API answers otherwise for an object that is gone, so nothing was "
                           "forgotten. Check the provider's `url`.");
    return is_gone;
}

stack__rest_answer stack__rest_answer_from(stack_tf_call *call, const stack__rest_model *rest,
                                           const stack_rest_reply *reply)
{
    stack__json object = stack__rest_pick(call, stack__rest_parse(reply), rest->declared->envelope);
    return (stack__rest_answer){STACK__REST_THERE, reply, object};
}

stack__rest_answer stack__rest_ask(stack_tf_call *call, const stack__rest_model *rest,
                                   stack_rest_request request)
{
    request.expected = NOT_FOUND;
    const stack_rest_reply *reply = stack_rest_send(call, &request);
    if (reply && is_success(reply))
        return stack__rest_answer_from(call, rest, reply);
    bool is_gone = reply && means_gone(call, rest, reply, request.values);
    return (stack__rest_answer){is_gone ? STACK__REST_GONE : STACK__REST_UNTOLD, reply, {0}};
}

/* A membership has nothing but its path, and a read of one may have no body. */
static bool has_more_than_path(const stack__rest_model *rest)
{
    for (size_t i = 0; i < rest->root.attribute->count; i++) {
        const stack__rest_field *field = &rest->root.children[i];
        if (field->is_read && !field->is_in_path &&
            !stack__attribute_has_flag(field->attribute, STACK_TF_LOCAL))
            return true;
    }
    return false;
}

stack__rest_answer stack__rest_fetch(stack_tf_call *call, const stack__rest_model *rest,
                                     const stack_tf_value *values)
{
    stack__rest_answer answer = stack__rest_ask(call, rest,
                                                (stack_rest_request){.method = rest->read.method,
                                                                     .path = rest->read.path,
                                                                     .values = values,
                                                                     .idempotent = true});
    if (answer.presence != STACK__REST_THERE)
        return answer;
    const char *status = stack__rest_status_of(call, rest, answer.object);
    if (stack__rest_status_is(status, rest->declared->status.gone))
        answer.presence = STACK__REST_GONE;
    else if (has_more_than_path(rest) && !stack__rest_shows_object(rest, answer.object))
        stack__rest_reject(call, answer.reply, "The API did not answer with the object",
                           "Its body is not JSON with any of the object's attributes, so nothing "
                           "was taken from it. Try again, and check the provider's `url`.");
    if (stack_tf_failed(call))
        answer.presence = STACK__REST_UNTOLD;
    return answer;
}
