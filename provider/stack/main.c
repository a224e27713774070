#include "provider.h"

int main(int argc, char **argv)
{
    /* Static, because the attribute arrays that they point to are never freed. */
    static stack_tf_data_source data_source;
    static stack_tf_ephemeral ephemeral;
    static stack_tf_function function;
    static stack_tf_action action;
    action = phone_home_action();
    data_source = config_data_source();
    ephemeral = config_ephemeral();
    function = flatten_config_function();

    const stack_tf_provider provider = {
        .address = "nuonco/stack",
        .version = stack_version(),
        .description =
            "Reads an install stack's config from the Nuon control plane, and reports back what "
            "the stack has created. One provider serves both generations of the API: "
            "`phone_home_id` selects generation 1, where that id is the credential, and "
            "`install_id` with `phone_home_url` selects generation 2, which needs a token.",
        .attributes = client_attributes,
        .meta_attributes = meta_attributes,
        .resources = (const stack_tf_resource *const[]){&phone_home_resource, NULL},
        .data_sources = (const stack_tf_data_source *const[]){&data_source, NULL},
        .ephemerals = (const stack_tf_ephemeral *const[]){&ephemeral, NULL},
        .functions = (const stack_tf_function *const[]){&function, NULL},
        .actions = (const stack_tf_action *const[]){&action, NULL},
        .configure = client_configure,
        .release = client_release,
    };
    return stack_tf_main(&provider, argc, argv);
}
