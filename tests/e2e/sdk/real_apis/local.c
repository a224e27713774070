#include "real_apis.h"

#define SETTING (STACK_TF_OPTIONAL | STACK_TF_LOCAL)

static const stack_tf_attribute part[] = {
    {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_IGNORE_CASE},
    {.name = "local", .type = "number", .flags = SETTING, .default_json = "7"},
    {.name = "serial", .type = "string", .flags = STACK_TF_COMPUTED},
    {0},
};

static const stack_tf_attribute attributes[] = {
    {.name = "id", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_REPLACE},
    {.name = "size", .type = "number", .flags = STACK_TF_OPTIONAL},
    {.name = "local_force", .type = "bool", .flags = SETTING, .default_json = "false"},
    {.name = "local_note", .type = "string", .flags = SETTING},
    {.name = "local_image", .type = "string", .flags = SETTING | STACK_TF_REPLACE},
    {.name = "local_secret",
     .type = "string",
     .flags = STACK_TF_COMPUTED | STACK_TF_KEEP | STACK_TF_LOCAL},
    {.name = "listed", .type = "list(object)", .flags = STACK_TF_BLOCK, .attributes = part},
    {.name = "loose", .type = "set(object)", .flags = STACK_TF_BLOCK, .attributes = part},
    {.name = "touched", .type = "string", .flags = STACK_TF_COMPUTED, .follows = "local_note"},
    {0},
};

static void check_private_data(stack_tf_call *call)
{
    size_t length;
    const char *data = stack_tf_private(call, &length);
    if (!stack_tf_is_null(stack_tf_prior(call), NULL) && (length != 1 || data[0] != 'p'))
        stack_tf_error(call, NULL, "Wrong private data", "It has %zu bytes.", length);
}

static void start(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    stack_tf_set_private(call, "p", 1);
}

static void save(stack_tf_call *call, stack_tf_value *self)
{
    check_private_data(call);
    start(call, self);
    if (!stack_tf_is_known(self, "local_secret"))
        stack_tf_set_string(self, "local_secret", "shown once");
    save_object(call, self);
    journal("force", stack_tf_format(call, "%s %s", stack_tf_string(self, "id"),
                                     stack_tf_json(self, "local_force")));
}

static void refresh(stack_tf_call *call, stack_tf_value *self)
{
    check_private_data(call);
    read_object(call, self);
}

static void plan(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    check_private_data(call);
}

static void destroy(stack_tf_call *call, stack_tf_value *self)
{
    check_private_data(call);
    destroy_object(call, self);
}

#define ALL_BUT_UPDATE                                                                           \
    .attributes = attributes, .create = save, .read = refresh, .destroy = destroy, .plan = plan, \
    .import_attribute = "id", .import_state = start, .timeouts = {.create = "1m"}

const stack_tf_resource local_resource = {.name = "realapi_local", ALL_BUT_UPDATE, .update = save};
const stack_tf_resource fixed_resource = {.name = "realapi_fixed", ALL_BUT_UPDATE};
