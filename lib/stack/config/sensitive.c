/* Secrets that the field table cannot name, because they differ from one config to the next. */
#include "stack/config/config.h"

#include <string.h>

static stack_value *member(const stack_value *object, const char *name)
{
    return stack__value_child(object, name, strlen(name));
}

static stack_value *named_by(const stack_value *map, const stack_value *name)
{
    return stack__value_child(map, name->text, name->length);
}

static void mark(stack_value *value)
{
    if (value)
        value->sensitive = true;
}

static void mark_inputs(const stack_value *inputs, const stack_value *names)
{
    for (size_t i = 0; i < names->length; i++)
        mark(named_by(inputs, &names->children[i]));
}

/* The server copies an input's value into each parameter that is bound to it. */
static void mark_parameters(const stack_value *custom_stack, const stack_value *inputs)
{
    const stack_value *parameters = member(custom_stack, "parameters");
    const stack_value *bindings = member(custom_stack, "input_parameters");
    for (size_t i = 0; i < bindings->length; i++) {
        const stack_value *binding = &bindings->children[i];
        if (stack_value_is_sensitive(named_by(inputs, binding)))
            mark(stack__value_child(parameters, binding->key, binding->key_length));
    }
}

static bool holds_phone_home_id(const char *url)
{
    static const char route[] = "/phone-home/";
    const char *found = strstr(url, route);
    return found && found[strlen(route)] != '\0';
}

void stack__config_mark_sensitive(stack_config *config)
{
    const stack_value *inputs = member(&config->root, "install_inputs");
    mark_inputs(inputs, member(&config->root, "sensitive_input_names"));

    const stack_value *custom_stacks = member(&config->root, "custom_stacks");
    for (size_t i = 0; i < custom_stacks->length; i++)
        mark_parameters(&custom_stacks->children[i], inputs);

    stack_value *url = member(&config->root, "phone_home_url");
    if (holds_phone_home_id(url->text))
        mark(url);
}
