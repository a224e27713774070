#include "rabbitmq.h"

static const stack_tf_attribute attributes[] = {
    {.name = "vhost",
     .type = "string",
     .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY,
     .description = "Where they apply."},
    {.name = "user",
     .type = "string",
     .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY,
     .description = "Who has them."},
    {.name = "configure",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .default_json = "\"\"",
     .description = "A pattern for the names that the user may declare. The default is none."},
    {.name = "write",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .default_json = "\"\"",
     .description = "Likewise for publishing."},
    {.name = "read",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .default_json = "\"\"",
     .description = "Likewise for consuming."},
    {0},
};

const stack_tf_resource permissions_resource = {
    .name = "rabbitmq_permissions",
    .description = "What one user may do in one virtual host.",
    .attributes = attributes,
    .rest = STACK_REST(.path = "/api/permissions/{vhost}/{user}", .create = "PUT", .update = "PUT",
                       .list = {.path = "/api/permissions"}),
};
