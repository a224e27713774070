/* The values of the placeholders in an object's path, which say where the object is. */
#ifndef STACK_PLUGIN_REST_DECLARED_ID_H
#define STACK_PLUGIN_REST_DECLARED_ID_H

#include "plugin/rest/declared/model.h"

/* The first placeholder's name for which `object` has no value, or an empty one; else NULL. */
const char *stack__rest_missing_id(const stack__rest_model *rest, const stack_tf_value *object);
/* The id by which `object`, which misses none, is imported. */
const char *stack__rest_import_id(stack_tf_call *call, const stack__rest_model *rest,
                                  const stack_tf_value *object);
/* Sets those that `object` misses from an escaped path, if that is one of such an object. */
void stack__rest_take_id_from_path(stack_tf_call *call, const stack__rest_model *rest,
                                   stack_tf_value *object, const char *path);

#endif
