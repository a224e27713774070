/* Regular expressions that a whole string must match. */
#ifndef STACK_PLUGIN_RULES_PATTERN_H
#define STACK_PLUGIN_RULES_PATTERN_H

#include "util/base/arena.h"

typedef struct stack__pattern stack__pattern;

typedef enum stack__pattern_result {
    STACK__PATTERN_MATCHES,
    STACK__PATTERN_MISMATCHES,
    STACK__PATTERN_PAST_LIMITS,
    STACK__PATTERN_OUT_OF_MEMORY
} stack__pattern_result;

/* It lasts as long as the arena. NULL if the arena has failed, or else with a `problem`. */
const stack__pattern *stack__pattern_compile(stack__arena *arena, const char *text,
                                             const char **problem);
/* Several threads may use one pattern at once. */
stack__pattern_result stack__pattern_match(const stack__pattern *pattern, const char *text,
                                           size_t length);

#endif
