/* The flags that shape a plan, and a plan hook. */
#include "core.h"

static const stack_tf_attribute limits[] = {
    {.name = "low", .type = "number", .flags = STACK_TF_OPTIONAL, .default_json = "1"},
    {.name = "high", .type = "number", .flags = STACK_TF_OPTIONAL, .default_json = "9"},
    {0},
};

static const stack_tf_attribute attributes[] = {
    {.name = "name",
     .type = "string",
     .flags = STACK_TF_REQUIRED,
     .description = "What to call it, such as `web`."},
    {.name = "zone",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_REPLACE,
     .default_json = "\"north\""},
    {.name = "disk", .type = "number", .flags = STACK_TF_OPTIONAL, .default_json = "10"},
    {.name = "ports",
     .type = "set(number)",
     .flags = STACK_TF_OPTIONAL,
     .default_json = "[443, 80]"},
    {.name = "limits",
     .type = "object",
     .flags = STACK_TF_OPTIONAL,
     .attributes = limits,
     .default_json = "{}"},
    {.name = "password", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE},
    {.name = "key", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_WRITE_ONLY},
    {.name = "address", .type = "string", .flags = OPTIONAL_COMPUTED},
    {.name = "region", .type = "string", .flags = OPTIONAL_COMPUTED | STACK_TF_REPLACE},
    {.name = "id", .type = "string", .flags = COMPUTED_KEEP},
    {.name = "touched", .type = "string", .flags = STACK_TF_COMPUTED},
    {.name = "link", .type = "string", .flags = STACK_TF_COMPUTED, .follows = "url"},
    {.name = "url", .type = "string", .flags = STACK_TF_COMPUTED, .follows = "name ports"},
    {.name = "title", .type = "string", .flags = STACK_TF_COMPUTED},
    {.name = "rotate", .type = "bool", .flags = STACK_TF_OPTIONAL},
    {.name = "serial", .type = "string", .flags = COMPUTED_KEEP},
    {0},
};

static void plan(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *prior = stack_tf_prior(call);
    const char *name = stack_tf_string(self, "name");
    if (name)
        stack_tf_set_string(self, "title", stack_tf_format(call, "The %s", name));
    if (stack_tf_bool(self, "rotate"))
        stack_tf_set_unknown(self, "serial");
    if (stack_tf_is_known(self, "disk") &&
        stack_tf_int(self, "disk") < stack_tf_int(prior, "disk")) {
        stack_tf_warning(call, stack_tf_get(self, "disk"), "Disks cannot shrink", "Data is lost.");
        stack_tf_require_replace(call, stack_tf_get(self, "disk"));
    }
}

static void apply(stack_tf_call *call, stack_tf_value *self)
{
    if (!stack_tf_is_null(self, "key"))
        journal("key %s", stack_tf_string(self, "key"));
    stamp_unknowns(call, self);
}

const stack_tf_resource planned_resource = {
    .name = "core_planned",
    .description = "Shows *planning*.",
    .attributes = attributes,
    .plan = plan,
    .create = apply,
    .update = apply,
};

const stack_tf_resource fixed_resource = {
    .name = "core_fixed",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "name", .type = "string", .flags = STACK_TF_OPTIONAL},
            {.name = "labels", .type = "map(string)", .flags = STACK_TF_OPTIONAL},
            {.name = "id", .type = "string", .flags = STACK_TF_COMPUTED},
            {0},
        },
    .create = stamp_unknowns,
};
