#include "rabbitmq.h"

static const stack_tf_attribute attributes[] = {
    {.name = "name",
     .type = "string",
     .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY,
     .description = "The name to sign in with."},
    {.name = "password",
     .type = "string",
     .flags = STACK_TF_REQUIRED | STACK_TF_SENSITIVE | STACK_TF_WRITE_ONLY,
     .description = "It is sent with each change, and never stored."},
    {.name = "password_version",
     .type = "number",
     .flags = STACK_TF_OPTIONAL | STACK_TF_LOCAL,
     .whole = true,
     .description = "Change it to send a new `password`."},
    {.name = "tags",
     .type = "set(string)",
     .flags = STACK_TF_OPTIONAL,
     .default_json = "[]",
     .description = "Such as `management` or `administrator`."},
    {0},
};

const stack_tf_resource user_resource = {
    .name = "rabbitmq_user",
    .description = "A user of the broker.",
    .attributes = attributes,
    .rest = STACK_REST(.path = "/api/users/{name}", .create = "PUT", .update = "PUT",
                       .never_sent = "password_version", .list = {.path = "/api/users"},
                       .data_source = true),
};
