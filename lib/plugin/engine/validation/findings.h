/* The errors of one validation, and the values that they are about. */
#ifndef STACK_PLUGIN_ENGINE_VALIDATION_FINDINGS_H
#define STACK_PLUGIN_ENGINE_VALIDATION_FINDINGS_H

#include "plugin/engine/diagnostics.h"

typedef struct stack__findings {
    stack_tf_call *call;
    /* For each of the provider's settings, the variable that gave its value; or NULL. */
    const char **variables;
    struct stack__flagged_value *flagged;
    /* The provider is being configured, so its block has been validated once already. */
    bool is_final;
} stack__findings;

/* The path in backticks, without the keys of a sensitive map, and with the environment variable
 * that gave the value or could give one. `value` is a part of `self`. */
const char *stack__findings_label(const stack__findings *findings, const stack_tf_value *value);
/* Whether further errors would be dropped. */
bool stack__findings_are_full(const stack__findings *findings);
/* An error; `reason`, which is NULL if memory ran out, completes "The value at PATH ...". */
void stack__findings_invalid(const stack__findings *findings, const stack_tf_value *value,
                             const char *reason);

/* Notes a part of `self` that an error is about. */
void stack__findings_flag(stack__findings *findings, stack_tf_value *value);
/* Makes those parts unknown. A validator expects unknown values, so it can then run in the same
 * round, and still count on whatever it sees. */
void stack__findings_hide_flagged(stack__findings *findings);

#endif
