/* What authors get wrong inside handlers. `mistake` picks one. */
#include "core.h"

#include <math.h>

static void misread(const stack_tf_value *self)
{
    if (is(self, "mistake", "read_misspelt"))
        stack_tf_string(stack_tf_get(stack_tf_get(self, "reslut"), "deeper"), NULL);
    if (is(self, "mistake", "read_wrong_type"))
        stack_tf_int(self, "mistake");
    if (is(self, "mistake", "read_inside_string"))
        stack_tf_get(stack_tf_get(self, "mistake"), "inner");
}

static void miswrite(stack_tf_value *self)
{
    if (is(self, "mistake", "write_misspelt"))
        stack_tf_set_string(self, "reslut", "x");
    if (is(self, "mistake", "write_wrong_type"))
        stack_tf_set_bool(self, "result", true);
    if (is(self, "mistake", "write_nested_wrong_type"))
        stack_tf_set_string(stack_tf_append(self, "items"), "size", "large");
    if (is(self, "mistake", "write_bad_utf8"))
        stack_tf_set_string(self, "result", "caf\xE9");
    if (is(self, "mistake", "write_nan"))
        stack_tf_set_double(self, "ratio", NAN);
    if (is(self, "mistake", "write_infinity"))
        stack_tf_set_double(self, "ratio", INFINITY);
    if (is(self, "mistake", "write_bad_json"))
        stack_tf_set_json(self, "items", "[{");
    if (is(self, "mistake", "write_unfit_json"))
        stack_tf_set_json(self, "items", "[{\"size\": 1}, {\"size\": []}]");
    if (is(self, "mistake", "write_unfit_value"))
        stack_tf_set_value(self, "items", stack_tf_get(self, "mistake"));
    if (is(self, "mistake", "write_past_end"))
        stack_tf_set_int(stack_tf_edit_at(stack_tf_edit(self, "items"), 3), "size", 1);
    if (is(self, "mistake", "append_to_string"))
        stack_tf_append(self, "result");
    if (is(self, "mistake", "leave_unknown"))
        stack_tf_set_unknown(stack_tf_append(self, "items"), "size");
    if (is(self, "mistake", "vanish"))
        stack_tf_set_null(self, NULL);
}

static void run(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    if (!is(self, "mistake", "forget"))
        stack_tf_set_string(self, "result", "made");
    stack_tf_set_double(self, "ratio", 0.5);
    stack_tf_set_empty(self, "items");
    misread(self);
    miswrite(self);
}

static void plan(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    if (is(self, "mistake", "plan_over_configured"))
        stack_tf_set_string(self, "mistake", "other");
}

static const stack_tf_attribute attributes[] = {
    {.name = "mistake", .type = "string", .flags = STACK_TF_REQUIRED},
    {.name = "result", .type = "string", .flags = STACK_TF_COMPUTED},
    {.name = "ratio", .type = "number", .flags = STACK_TF_COMPUTED},
    {.name = "items", .type = "list(object({size = number}))", .flags = STACK_TF_COMPUTED},
    {0},
};

const stack_tf_resource mistake_resource = {
    .name = "core_mistake",
    .attributes = attributes,
    .plan = plan,
    .create = run,
};

const stack_tf_data_source mistake_source = {
    .name = "core_mistake",
    .attributes = attributes,
    .read = run,
};
