/* The one way into the author's code, so that the provider's `guard` is around all of it. `name` is
 * the declaration's member, such as "create". An exception skips the rest of `work`, so that calls
 * the author's function and stores its result, and does nothing else. */
#ifndef STACK_PLUGIN_ENGINE_RUN_H
#define STACK_PLUGIN_ENGINE_RUN_H

#include "plugin/engine/call.h"

void stack__run_guarded(stack_tf_call *call, const char *name, void (*work)(void *context),
                        void *context);

/* On the call's `self`. */
void stack__run_handler(stack_tf_call *call, const char *name, stack_tf_handler *handler);
void stack__run_validator(stack_tf_call *call, stack_tf_validator *validator,
                          const stack_tf_value *value);
void stack__run_without_self(stack_tf_call *call, const char *name,
                             void (*handler)(stack_tf_call *call));
/* Returns the provider data. */
void *stack__run_configure(stack_tf_call *call);
/* These two are false after an exception. */
bool stack__run_comparator(stack_tf_call *call, stack_tf_comparator *same, const stack_tf_value *a,
                           const stack_tf_value *b);
bool stack__run_probe(stack_tf_call *call, stack_tf_probe *ready, void *context);
void stack__run_release(stack_tf_call *call, void (*release)(void *data), void *data);

#endif
