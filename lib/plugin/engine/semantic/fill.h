/* What a value keeps when stack_tf_set_json or stack_tf_set_value replaces it. */
#ifndef STACK_PLUGIN_ENGINE_SEMANTIC_FILL_H
#define STACK_PLUGIN_ENGINE_SEMANTIC_FILL_H

#include "plugin/engine/call.h"

/* From now on, filled values keep their nodes, and their LOCAL and write-only values. Unless the
 * purpose is STACK__FILL_PLAINLY, JSON counts as an API's reply, and is read against `before`, a
 * copy of `self` that may be NULL. */
void stack__fill_watch(stack_tf_call *call, stack__fill_purpose purpose,
                       const stack_tf_value *before);
/* Gives `self` back the LOCAL values that one reply showed and a later one lost. */
void stack__fill_recall(stack_tf_call *call);

#endif
