/* Secrets that the field table cannot name, because they differ from one config to the next. */
#include "stack/config/config.h"
#include "stack/config/redact.h"

#include <string.h>

enum {
    MAX_QUOTED_NAME = 200
};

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

/* An empty list of sensitive inputs is left out, so only a sign of generation 2 shows that there
 * are none. */
bool stack__config_names_sensitive_inputs(const stack_config *config)
{
    const char *url = member(&config->root, "phone_home_url")->text;
    return member(&config->root, "sensitive_input_names")->length ||
           member(&config->root, "stack_version_id")->length ||
           (strstr(url, "/v1/stacks/") && stack__text_has_suffix(url, "/phone-home"));
}

static void mark_inputs(stack_config *config)
{
    const stack_value *inputs = member(&config->root, "install_inputs");
    const stack_value *names = member(&config->root, "sensitive_input_names");
    for (size_t i = 0; i < names->length; i++)
        mark(named_by(inputs, &names->children[i]));
    if (!stack__config_names_sensitive_inputs(config))
        for (size_t i = 0; i < inputs->length; i++)
            mark(&inputs->children[i]);
}

/* The server copies an input's value into each parameter that is bound to it. */
static void mark_parameters(stack_config *config)
{
    const stack_value *inputs = member(&config->root, "install_inputs");
    const stack_value *stacks = member(&config->root, "custom_stacks");
    for (size_t i = 0; i < stacks->length; i++) {
        const stack_value *parameters = member(&stacks->children[i], "parameters");
        const stack_value *bindings = member(&stacks->children[i], "input_parameters");
        for (size_t j = 0; j < bindings->length; j++) {
            const stack_value *binding = &bindings->children[j];
            stack_value *bound = stack__value_child(parameters, binding->key, binding->key_length);
            if (bound)
                bound->sensitive = stack_value_is_sensitive(named_by(inputs, binding));
        }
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
    mark_inputs(config);
    mark_parameters(config);
    stack_value *url = member(&config->root, "phone_home_url");
    if (holds_phone_home_id(url->text) || url->text == stack__config_withheld_text)
        mark(url);
}

/* NULL if there is none. */
static const char *obstacle_to_keeping(const stack_config *config, const stack_value *input)
{
    if (!input)
        return "has none of that name";
    if (input->sensitive && stack__config_names_sensitive_inputs(config))
        return "says that it is sensitive";
    if (stack__value_lacks_secret(input))
        return "was saved without it";
    return NULL;
}

stack_status stack__config_keep_inputs(stack_config *config, const char *const *names, size_t count,
                                       stack__failure *failure)
{
    const stack_value *inputs = member(&config->root, "install_inputs");
    for (size_t i = 0; i < count; i++) {
        const char *name = names[i] ? names[i] : "";
        stack_value *input = member(inputs, name);
        const char *obstacle = obstacle_to_keeping(config, input);
        if (obstacle)
            return stack__failure_set(
                failure, STACK_ERROR_INVALID, "keep_inputs",
                "The input \"%.*s\" cannot be kept: the config %s. Leave it out of "
                "the inputs to keep.",
                (int)stack__text_length_within(name, MAX_QUOTED_NAME), name, obstacle);
        input->sensitive = false;
    }
    if (count)
        mark_parameters(config);
    return STACK_OK;
}
