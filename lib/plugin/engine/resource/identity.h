/* What names an object to its API: the IDENTITY attributes and the import attribute. A handler that
 * ran without them could act on the wrong object, or on all of them. */
#ifndef STACK_PLUGIN_ENGINE_RESOURCE_IDENTITY_H
#define STACK_PLUGIN_ENGINE_RESOURCE_IDENTITY_H

#include "plugin/engine/call.h"

typedef enum stack__identity_need {
    STACK__IDENTITY_TO_READ, /* Enough for `read`, which may find the rest. */
    STACK__IDENTITY_IN_FULL
} stack__identity_need;

/* A member that `object` needs and lacks, or NULL. */
const stack_tf_value *stack__identity_lack(const stack_tf_call *call, const stack_tf_value *object,
                                           stack__identity_need need);
/* False, with an error that says how to recover, if the prior state lacks one. */
bool stack__identity_require(stack_tf_call *call, stack__identity_need need);
/* Adds an error if a refresh has lost such a member, or a required one. */
void stack__identity_check_refresh(stack_tf_call *call);
/* OpenTofu, and Terraform before 1.12, store no identity. This takes one from the prior state, so
 * that a reply about another object is refused there too. */
void stack__identity_recall(stack_tf_call *call);

#endif
