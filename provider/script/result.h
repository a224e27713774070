/* Judges what a command printed, before it reaches a plan or the state. Each check returns false
 * after it has failed the call. */
#ifndef SCRIPT_RESULT_H
#define SCRIPT_RESULT_H

#include "command.h"

/* Reads the result object of `create` or `read`. */
bool result_parse(struct output_object *object, stack_tf_call *call, const struct run *run);
bool result_has_id(const struct output_object *object);
/* The text of a field, and that of an attribute. Both are "" for what is not a string. */
stack__text result_decode(stack_tf_call *call, stack__json field);
stack__text result_stored(const stack_tf_value *state, const char *name);

/* Checks that `read` has said something about the object. */
bool result_check_answered(stack_tf_call *call, const struct run *run, enum output_shape shape);
/* Checks that the field is a string, or absent. */
bool result_check_resource(stack_tf_call *call, const struct run *run, stack__json resource);
/* Checks that `text`, the next `resource`, gives no secret away. The stored text always passes, so
 * that an object whose state holds a secret can still be planned and destroyed. */
bool result_check_secrets(stack_tf_call *call, const struct run *run, stack__text text);
void result_warn_of_stored_secret(stack_tf_call *call, const stack_tf_value *self);

/* Sets the id that `create` printed, and says whether it could. A secret in the id fails the call,
 * though the id can mostly be set without it. */
bool result_store_id(stack_tf_call *call, const struct run *run, stack_tf_value *self,
                     stack__text id);

#endif
