/* As much of hashicorp/aws as docs/provider/testing-a-module.md needs. A mock takes only the
 * schema. */
#include <stack/plugin.h>

static void refuse(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_error(call, self, "The cloud was called", "The test must mock this provider.");
}

static const stack_tf_attribute attributes[] = {
    {.name = "name", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "assume_role_policy", .type = "string", .flags = STACK_TF_REQUIRED},
    {.name = "arn", .type = "string", .flags = STACK_TF_COMPUTED},
    {0},
};

static const stack_tf_resource role = {
    .name = "aws_iam_role",
    .attributes = attributes,
    .create = refuse,
    .read = refuse,
    .update = refuse,
    .destroy = refuse,
};

int main(int argc, char **argv)
{
    const stack_tf_resource *resources[] = {&role, NULL};
    stack_tf_provider provider = {.address = "registry.terraform.io/hashicorp/aws",
                                  .resources = resources};
    return stack_tf_main(&provider, argc, argv);
}
