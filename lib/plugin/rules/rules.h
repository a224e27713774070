/* What an attribute's declaration asks of its values. */
#ifndef STACK_PLUGIN_RULES_RULES_H
#define STACK_PLUGIN_RULES_RULES_H

#include "plugin/rules/pattern.h"
#include "plugin/rules/relation.h"

typedef enum stack__rule {
    STACK__RULE_RANGE, /* With `whole`, so that one sentence says which numbers fit. */
    STACK__RULE_LENGTH,
    STACK__RULE_PATTERN,
    STACK__RULE_CHOICE,
    STACK__RULE_JSON,
    STACK__RULE_COUNT
} stack__rule;

typedef struct stack__rules {
    const stack_tf_attribute *declared; /* NULL if there are no rules for values. */
    /* How many collections stand around the values that the rules apply to. */
    unsigned depth;
    const stack__pattern *pattern;
    const stack_tf_value *allowed; /* A list, from `one_of_json`. */
    /* Declared REQUIRED, but with `environment`, so Terraform is told that it is optional. */
    bool demanded;
    const stack__relation *relations; /* Among the nested attributes. */
} stack__rules;

/* Brings the strings in a value to NFC, in which Terraform sends them. */
void stack__rules_normalise_strings(stack__arena *arena, stack_tf_value *value);

static inline bool stack__rule_is_declared(const stack_tf_attribute *declared, stack__rule rule)
{
    switch (rule) {
    case STACK__RULE_RANGE:
        return declared->min || declared->max || declared->whole;
    case STACK__RULE_LENGTH:
        return declared->min_length || declared->max_length;
    case STACK__RULE_PATTERN:
        return declared->pattern || declared->pattern_words;
    case STACK__RULE_CHOICE:
        return declared->one_of || declared->one_of_json;
    default:
        return (declared->flags & STACK_TF_JSON) != 0;
    }
}

/* Fills in the first four members, and reports mistakes. False unless the rules can be used.
 * `declared` must last as long as they do. */
bool stack__rules_build(stack__rules *rules, const stack__declaration_checker *checker,
                        const stack_tf_attribute *declared, const stack__type *type);

/* `reason` completes "The value at PATH ...", and quotes no value. Returns whether to go on. */
typedef bool stack__rule_violation_handler(void *context, const stack_tf_value *at,
                                           const char *reason);
/* Judges whatever is known and not null. `rules` may be NULL. */
void stack__rules_check(const stack__rules *rules, const stack_tf_value *value,
                        stack__rule_violation_handler *handler, void *context);

#endif
