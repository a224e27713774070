#include "plugin/model/declarations.h"

#define END_OF(type, member) (offsetof(type, member) + sizeof((type *)NULL)->member)

/* Appending a member needs a new row, and the row before it a fixed stride: the END_OF its last
 * member, rounded up to a pointer's alignment. */
static const stack__layout layouts[] = {
    {
        .attribute_stride = END_OF(stack_tf_attribute, deprecated),
        .attribute = END_OF(stack_tf_attribute, deprecated),
        .provider = END_OF(stack_tf_provider, release),
        .entity = {[STACK__RESOURCE] = END_OF(stack_tf_resource, deprecated),
                   [STACK__DATA_SOURCE] = END_OF(stack_tf_data_source, deprecated),
                   [STACK__EPHEMERAL] = END_OF(stack_tf_ephemeral, deprecated),
                   [STACK__FUNCTION] = END_OF(stack_tf_function, deprecated)},
    },
    {
        .attribute_stride = sizeof(stack_tf_attribute),
        .attribute = END_OF(stack_tf_attribute, environment),
        .provider = END_OF(stack_tf_provider, guard),
        .entity = {[STACK__RESOURCE] = END_OF(stack_tf_resource, timeouts),
                   [STACK__DATA_SOURCE] = END_OF(stack_tf_data_source, timeouts),
                   [STACK__EPHEMERAL] = END_OF(stack_tf_ephemeral, deprecated),
                   [STACK__FUNCTION] = END_OF(stack_tf_function, deprecated),
                   [STACK__ACTION] = END_OF(stack_tf_action, deprecated),
                   [STACK__LIST] = END_OF(stack_tf_list, deprecated)},
    },
};

#define ENDS_WITH(type, member) (sizeof(type) == END_OF(type, member))

_Static_assert(sizeof layouts / sizeof layouts[0] == STACK_TF_REVISION, "one row per revision");
_Static_assert(ENDS_WITH(stack_tf_attribute, environment) && ENDS_WITH(stack_tf_provider, guard) &&
                   ENDS_WITH(stack_tf_resource, timeouts) &&
                   ENDS_WITH(stack_tf_data_source, timeouts) &&
                   ENDS_WITH(stack_tf_ephemeral, deprecated) &&
                   ENDS_WITH(stack_tf_function, deprecated) &&
                   ENDS_WITH(stack_tf_action, deprecated) && ENDS_WITH(stack_tf_list, deprecated),
               "a declaration has grown: raise STACK_TF_REVISION and add its row");

const stack__layout *stack__layout_of(unsigned revision)
{
    return revision >= 1 && revision <= STACK_TF_REVISION ? &layouts[revision - 1] : NULL;
}
