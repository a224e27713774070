/* State from older schemas and from other resource types. */
#include "core.h"

#include <inttypes.h>

static const stack_tf_attribute attributes[] = {
    {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED},
    {.name = "ports", .type = "list(number)", .flags = STACK_TF_OPTIONAL},
    {.name = "tier", .type = "string", .flags = STACK_TF_OPTIONAL, .default_json = "\"basic\""},
    {.name = "id", .type = "string", .flags = COMPUTED_KEEP},
    {0},
};

/* Version 0 called `name` `title`, and before version 2 `ports` was one number. */
static void upgrade(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *stored = stack_tf_prior(call);
    journal("upgrade %s from %" PRId64, stack_tf_prior_type(call), stack_tf_prior_version(call));
    if (stack_tf_prior_version(call) == 0)
        stack_tf_set_string(self, "name", stack_tf_string(stored, "title"));
    if (!stack_tf_is_null(stored, "ports"))
        stack_tf_set_value(stack_tf_append(self, "ports"), NULL, stack_tf_get(stored, "ports"));
}

static void move(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *stored = stack_tf_prior(call);
    journal("move %s from %" PRId64, stack_tf_prior_type(call), stack_tf_prior_version(call));
    if (!stack_tf_is_null(stored, "path"))
        stack_tf_set_string(self, "name", stack_tf_string(stored, "path"));
}

const stack_tf_resource versioned_resource = {
    .name = "core_versioned",
    .attributes = attributes,
    .create = stamp_unknowns,
    .update = stamp_unknowns,
    .version = 2,
    .upgrade = upgrade,
    .moves_from = "core_fixed core_file",
    .move = move,
};

/* Leaves both to the SDK. */
const stack_tf_resource reshaped_resource = {
    .name = "core_reshaped",
    .attributes = attributes,
    .create = stamp_unknowns,
    .update = stamp_unknowns,
    .version = 1,
    .moves_from = "core_fixed",
};
