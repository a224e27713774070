/* Flags of the model's own that say what an attribute is or holds, so that the engine passes over
 * the values that have none of it. */
#ifndef STACK_PLUGIN_MODEL_MARKS_H
#define STACK_PLUGIN_MODEL_MARKS_H

#include "plugin/model/model.h"

/* JSON, IGNORE_CASE or `same`. */
#define STACK__HOLDS_SEMANTIC_EQUALITY 0x01000000U
#define STACK__HOLDS_LOCAL 0x02000000U
#define STACK__HOLDS_WRITE_ONLY 0x04000000U
/* One of the attributes directly inside it has KEY. */
#define STACK__KEYED 0x08000000U

/* Marks a built attribute and all those inside it. */
void stack__attribute_mark(stack__attribute *attribute);

#endif
