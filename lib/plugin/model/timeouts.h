/* The `timeouts` block, which the SDK adds to a resource or data source that asks for it. */
#ifndef STACK_PLUGIN_MODEL_TIMEOUTS_H
#define STACK_PLUGIN_MODEL_TIMEOUTS_H

#include "plugin/model/model.h"

#define STACK__TIMEOUTS_NAME "timeouts"

/* `attributes`, which may be NULL, with the block added if the entity's declaration has timeouts.
 * Mistakes in those are reported under `path`. */
const stack_tf_attribute *stack__timeouts_add(stack__model *model, const stack__entity *entity,
                                              const char *path,
                                              const stack_tf_attribute *attributes);

/* The declared defaults, or NULL for an entity without the block. */
const stack_tf_timeouts *stack__timeouts_of(const stack__entity *entity);

#endif
