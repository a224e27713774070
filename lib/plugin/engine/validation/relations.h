/* Which attributes of a configuration are set, and whether they may be set together. */
#ifndef STACK_PLUGIN_ENGINE_VALIDATION_RELATIONS_H
#define STACK_PLUGIN_ENGINE_VALIDATION_RELATIONS_H

#include "plugin/engine/validation/findings.h"

typedef enum stack__presence {
    STACK__PRESENCE_UNSET,
    STACK__PRESENCE_UNKNOWN, /* An unknown value may yet turn out to be null. */
    STACK__PRESENCE_SET
} stack__presence;

/* Of the member at `index` of a known object, before its defaults. */
stack__presence stack__presence_of(const stack__attribute *parent, const stack_tf_value *object,
                                   size_t index);

void stack__relations_validate(stack__findings *findings, const stack__attribute *parent,
                               stack_tf_value *object);

/* For a generated configuration in `self`: unsets values until none has a rival or lacks what it
 * requires. Of rivals, the one stays whose absence would plan a change, or else the one that is
 * declared first. */
void stack__relations_enforce(stack_tf_call *call);

#endif
