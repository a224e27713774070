/* Asking the API about one object: whether it is there, and what its status is. */
#ifndef STACK_PLUGIN_REST_DECLARED_OBJECT_H
#define STACK_PLUGIN_REST_DECLARED_OBJECT_H

#include "plugin/rest/declared/model.h"

typedef enum stack__rest_presence {
    STACK__REST_UNTOLD, /* The call has failed. */
    STACK__REST_THERE,
    STACK__REST_GONE
} stack__rest_presence;

typedef struct stack__rest_answer {
    stack__rest_presence presence;
    const stack_rest_reply *reply;
    stack__json object; /* Out of its envelope; absent if the reply has none. */
} stack__rest_answer;

/* A 2xx reply as an answer. */
stack__rest_answer stack__rest_answer_from(stack_tf_call *call, const stack__rest_model *rest,
                                           const stack_rest_reply *reply);
/* Sends a request about an object that may be gone. */
stack__rest_answer stack__rest_ask(stack_tf_call *call, const stack__rest_model *rest,
                                   stack_rest_request request);
/* Reads the object. A reply that is not the object is an error. */
stack__rest_answer stack__rest_fetch(stack_tf_call *call, const stack__rest_model *rest,
                                     const stack_tf_value *values);

/* The value of the declared status field, or NULL. */
const char *stack__rest_status_of(stack_tf_call *call, const stack__rest_model *rest,
                                  stack__json object);
/* Whether `status` is one of `values`. Either may be NULL. */
bool stack__rest_status_is(const char *status, const char *values);

#endif
