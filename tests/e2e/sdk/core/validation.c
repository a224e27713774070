/* Checks on a configuration, declared and written. */
#include "core.h"

static void check_port(stack_tf_call *call, const stack_tf_value *port)
{
    if (stack_tf_int(port, NULL) < 1)
        stack_tf_error(call, port, "Bad port", "%s is below 1.", stack_tf_json(port, NULL));
}

static void check_labels(stack_tf_call *call, const stack_tf_value *labels)
{
    for (size_t i = 0; i < stack_tf_length(labels, NULL); i++) {
        const stack_tf_value *label = stack_tf_at(labels, i);
        if (stack_tf_length(label, NULL) == 0)
            stack_tf_error(call, label, "Empty label", "Fill in %s.", stack_tf_key(label, NULL));
    }
}

static void check_range(stack_tf_call *call, const stack_tf_value *config)
{
    if (stack_tf_is_known(config, "low") && stack_tf_is_known(config, "high") &&
        stack_tf_int(config, "low") > stack_tf_int(config, "high"))
        stack_tf_error(call, stack_tf_get(config, "low"), "Empty range", "low is above %s.",
                       stack_tf_json(config, "high"));
}

static const stack_tf_attribute rule[] = {
    {.name = "port", .type = "number", .flags = STACK_TF_REQUIRED, .validate = check_port},
    {0},
};

static const stack_tf_attribute attributes[] = {
    {.name = "colour", .type = "string", .flags = STACK_TF_OPTIONAL, .one_of = "red green"},
    {.name = "pin",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE,
     .one_of = "0000"},
    {.name = "port", .type = "number", .flags = STACK_TF_OPTIONAL, .validate = check_port},
    {.name = "labels", .type = "map(string)", .flags = STACK_TF_OPTIONAL, .validate = check_labels},
    {.name = "pair",
     .type = "set(string)",
     .flags = STACK_TF_OPTIONAL,
     .min_items = 2,
     .max_items = 2},
    {.name = "low", .type = "number", .flags = STACK_TF_OPTIONAL},
    {.name = "high", .type = "number", .flags = STACK_TF_OPTIONAL, .default_json = "10"},
    {.name = "color", .type = "string", .flags = STACK_TF_OPTIONAL, .deprecated = "Use colour."},
    {.name = "routes", .type = "map(object)", .flags = STACK_TF_OPTIONAL, .attributes = rule},
    {.name = "rule",
     .type = "list(object)",
     .flags = STACK_TF_BLOCK,
     .attributes = rule,
     .max_items = 2},
    {.name = "old_rule",
     .type = "set(object)",
     .flags = STACK_TF_BLOCK,
     .attributes = rule,
     .deprecated = "Use rule."},
    {0},
};

const stack_tf_resource checked_resource = {
    .name = "core_checked",
    .attributes = attributes,
    .validate = check_range,
    .create = stamp_unknowns,
};

const stack_tf_data_source checked_source = {
    .name = "core_checked",
    .attributes = attributes,
    .validate = check_range,
    .read = stamp_unknowns,
};

const stack_tf_resource retired_resource = {
    .name = "core_retired",
    .attributes = rule,
    .create = stamp_unknowns,
    .deprecated = "Use core_checked.",
};
