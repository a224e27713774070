/* Rules in words, for errors and for descriptions. */
#ifndef STACK_PLUGIN_RULES_DESCRIBE_H
#define STACK_PLUGIN_RULES_DESCRIBE_H

#include "plugin/rules/rules.h"

/* Appends what follows "must", such as "be at least 1". */
void stack__describe_rule(stack__buffer *out, const stack__rules *rules, stack__rule rule);

/* Appends what stands before an item of "a, b and c"; `last` is " and " or " or ". */
void stack__describe_separator(stack__buffer *out, size_t index, size_t count, const char *last);

/* The Markdown description of the member of `object` at `index`, with a sentence for each of its
 * rules. Terraform's schema has no other place for them. `rules` and `relations` may be NULL. */
const char *stack__describe_attribute(stack__arena *arena, const stack_tf_attribute *declared,
                                      const stack__rules *rules, const stack__relation *relations,
                                      const stack__type *object, size_t index);

#endif
