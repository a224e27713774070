/* terraform-provider-rabbitmq, over the management plugin's HTTP API. See docs/sdk/rest.md. */
#include "rabbitmq.h"

static const stack_tf_resource *const resources[] = {&vhost_resource, &user_resource,
                                                     &permissions_resource, &queue_resource, NULL};

static const stack_tf_provider provider = {
    .address = "example.com/demo/rabbitmq",
    .version = "1.0.0",
    .description = "Manages a RabbitMQ broker.",
    /* Its 404 says only "Not Found", as any other server's might. */
    .rest = STACK_REST_API(.settings = STACK_REST_PASSWORD, .gone = {.confirm = "/api/whoami"}),
    .resources = resources,
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
