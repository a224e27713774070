/* What JSON loses of a value. An API may leave out an empty value or send one for null, and JSON
 * has no sets, and no maps apart from objects. NULL counts as null. */
#ifndef STACK_PLUGIN_VALUE_FORM_H
#define STACK_PLUGIN_VALUE_FORM_H

#include "plugin/value/value.h"

/* Null, "", 0, false, a collection with no elements, or an object whose members are all empty. */
bool stack__form_is_empty(const stack_tf_value *value);
/* Makes a primitive or a collection empty but not null, and leaves other kinds alone. */
void stack__form_make_empty(stack__arena *arena, stack_tf_value *value);

typedef enum stack__form_leeway {
    STACK__FORM_OF_TYPES,  /* A tuple may stand for a list or set, and an object for a map. */
    STACK__FORM_OF_EMPTIES /* As well, an empty value may stand for null, or be left out. */
} stack__form_leeway;

/* Whether `echo` may be what became of `given` on its way through an API. */
bool stack__form_echoes(stack__arena *arena, const stack_tf_value *given,
                        const stack_tf_value *echo, stack__form_leeway leeway);
/* The same for a value and its echo, in any Unicode form; 0 for an empty one. */
uint64_t stack__form_hash(stack__arena *arena, const stack_tf_value *value);
/* Gives the parts of `echo` the form that they have in `given`, a value of the same attribute. */
void stack__form_restore(stack__arena *arena, stack_tf_value *echo, const stack_tf_value *given);

#endif
