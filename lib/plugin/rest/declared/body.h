/* The JSON that a create or an update sends. Each function returns NULL after an error. */
#ifndef STACK_PLUGIN_REST_DECLARED_BODY_H
#define STACK_PLUGIN_REST_DECLARED_BODY_H

#include "plugin/rest/declared/model.h"

const char *stack__rest_whole_body(stack_tf_call *call, const stack__rest_model *rest,
                                   const stack_tf_value *object);
/* The merge patch (RFC 7396) from `before` to `object`; "" if it would change nothing. */
const char *stack__rest_patch_body(stack_tf_call *call, const stack__rest_model *rest,
                                   const stack_tf_value *object, const stack_tf_value *before);

#endif
