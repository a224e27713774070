#include "rabbitmq.h"

static const stack_tf_attribute attributes[] = {
    {.name = "name",
     .type = "string",
     .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY,
     .description = "The name by which clients connect to it."},
    {.name = "description",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .default_json = "\"\"",
     .description = "What it is for."},
    {.name = "tracing",
     .type = "bool",
     .flags = STACK_TF_OPTIONAL,
     .default_json = "false",
     .description = "Copies each message to the exchange `amq.rabbitmq.trace`."},
    {0},
};

const stack_tf_resource vhost_resource = {
    .name = "rabbitmq_vhost",
    .description = "A virtual host. Destroying it also deletes its queues and their messages.",
    .attributes = attributes,
    .rest = STACK_REST(.path = "/api/vhosts/{name}", .create = "PUT", .update = "PUT",
                       .list = {.path = "/api/vhosts"}, .data_source = true),
};
