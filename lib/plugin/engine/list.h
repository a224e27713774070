/* List resources. */
#ifndef STACK_PLUGIN_ENGINE_LIST_H
#define STACK_PLUGIN_ENGINE_LIST_H

#include "plugin/engine/call.h"

/* What a list's `find` has added so far. */
typedef struct stack__listing {
    struct stack__found_object *first, **end;
    const stack_tf_value *latest; /* The object that `find` is filling in, or NULL. */
    int64_t room;
} stack__listing;

/* Hands on one object, and returns false if no more can be taken. `result` is a call on the listed
 * resource, which ends afterwards. It has the `identity`, and `self` if whole objects are wanted.
 */
typedef bool stack__list_sink(stack_tf_call *call, stack_tf_call *result, const char *display_name);

/* From `config`. All diagnostics are left in `call`. */
void stack__list_resources(stack_tf_call *call, int64_t limit, bool whole_objects,
                           stack__list_sink *sink);

#endif
