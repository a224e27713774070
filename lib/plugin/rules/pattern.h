/* Regular expressions that a whole string must match. */
#ifndef STACK_PLUGIN_RULES_PATTERN_H
#define STACK_PLUGIN_RULES_PATTERN_H

#include "util/base/arena.h"

typedef struct stack__pattern stack__pattern;

typedef enum stack__match {
    STACK__MATCHES,
    STACK__MISMATCHES,
    STACK__MATCH_PAST_LIMITS,
    STACK__MATCH_OUT_OF_MEMORY
} stack__match;

/* It lasts as long as the arena. NULL if the arena has failed, or else with a `problem`. */
const stack__pattern *stack__pattern_compile(stack__arena *arena, const char *text,
                                             const char **problem);
/* Several threads may use one pattern at once. */
stack__match stack__pattern_match(const stack__pattern *pattern, const char *text, size_t length);

#endif
