#include "rabbitmq.h"

static const stack_tf_attribute attributes[] = {
    {.name = "vhost",
     .type = "string",
     .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY,
     .description = "Where it is."},
    {.name = "name",
     .type = "string",
     .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY,
     .description = "Its name in that virtual host."},
    {.name = "durable",
     .type = "bool",
     .flags = STACK_TF_OPTIONAL,
     .default_json = "true",
     .description = "Whether it survives a restart of the broker."},
    {.name = "arguments",
     .type = "any",
     .flags = STACK_TF_OPTIONAL,
     .description = "Such as `{ \"x-max-length\" = 1000 }`."},
    {.name = "type",
     .type = "string",
     .flags = STACK_TF_COMPUTED | STACK_TF_KEEP,
     .description = "`classic`, `quorum` or `stream`, as the argument `x-queue-type` chose."},
    {0},
};

const stack_tf_resource queue_resource = {
    .name = "rabbitmq_queue",
    .description = "A queue. It cannot be changed, so a change replaces it and drops its messages.",
    .attributes = attributes,
    .rest = STACK_REST(.path = "/api/queues/{vhost}/{name}", .create = "PUT",
                       .list = {.path = "/api/queues/{vhost}",
                                .envelope = "items",
                                .page_parameter = "page",
                                .page_count = "page_count"}),
};
