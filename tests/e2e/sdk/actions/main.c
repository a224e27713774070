#include "actions.h"

static const stack_tf_attribute attributes[] = {
    {.name = "site", .type = "string", .flags = STACK_TF_OPTIONAL, .default_json = "\"here\""},
    {0},
};

static const stack_tf_provider provider = {
    .address = "example/actions",
    .attributes = attributes,
    .resources = (const stack_tf_resource *const[]){&crate_resource, &label_resource, NULL},
    .actions =
        (const stack_tf_action *const[]){&announce_action, &flood_action, &retired_action, NULL},
    .lists = (const stack_tf_list *const[]){&crate_list, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
