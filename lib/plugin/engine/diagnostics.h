#ifndef STACK_PLUGIN_ENGINE_DIAGNOSTICS_H
#define STACK_PLUGIN_ENGINE_DIAGNOSTICS_H

#include "plugin/engine/call.h"

enum {
    /* Of each severity, in one call. A mistake inside a loop would otherwise bury the user. */
    STACK__MAX_DIAGNOSTICS = 100
};

/* As stack_tf_error, for text that quotes no value. It is not searched for secrets: a gap in a
 * known sentence would tell that the secret is the missing word, such as "password". */
void stack__diagnose_plainly(stack_tf_call *call, const stack_tf_value *at, const char *summary,
                             const char *format, ...) STACK__PRINTF(4, 5);

#endif
