/* The provider block, and a data source that shows what a call knows about it. */
#include "core.h"

#include <stdlib.h>
#include <string.h>

static void validate(stack_tf_call *call, const stack_tf_value *config)
{
    if (is(config, "greeting", ""))
        stack_tf_error(call, stack_tf_get(config, "greeting"), "Empty greeting", "Say something.");
}

static void *configure(stack_tf_call *call, const stack_tf_value *config)
{
    const char *greeting = stack_tf_string(config, "greeting");
    if (is(config, "token", "expired")) {
        stack_tf_error(call, stack_tf_get(config, "token"), "Expired token", "Log in again.");
        return NULL;
    }
    journal("configure %s", greeting);
    size_t size = strlen(greeting) + 1;
    char *data = malloc(size);
    return data ? memcpy(data, greeting, size) : NULL;
}

static void release(void *greeting)
{
    journal("release %s", (char *)greeting);
    free(greeting);
}

static void read_context(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_string(self, "data", stack_tf_provider_data(call));
    stack_tf_set_json(self, "config", stack_tf_json(stack_tf_provider_config(call), NULL));
    stack_tf_set_string(self, "module", stack_tf_string(stack_tf_provider_meta(call), "module"));
    stack_tf_set_bool(self, "deferred", stack_tf_defer(call));
    stack_tf_set_bool(self, "cancelled", stack_tf_cancelled(call, 0));

    const char *text = stack_tf_string(self, "log");
    if (!text)
        return;
    for (int level = STACK_TF_LOG_TRACE; level <= STACK_TF_LOG_ERROR; level++)
        stack_tf_log(call, (stack_tf_log_level)level, "level %d: %s", level, text);
    stack_tf_log(NULL, STACK_TF_LOG_INFO, "no call, bad byte \xFF.");
    stack_tf_log(call, STACK_TF_LOG_INFO, "long %0100000d", 1);
}

const stack_tf_data_source context_source = {
    .name = "core_context",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "log", .type = "string", .flags = STACK_TF_OPTIONAL},
            {.name = "data", .type = "string", .flags = STACK_TF_COMPUTED},
            {.name = "config", .type = "any", .flags = STACK_TF_COMPUTED},
            {.name = "module", .type = "string", .flags = STACK_TF_COMPUTED},
            {.name = "deferred", .type = "bool", .flags = STACK_TF_COMPUTED},
            {.name = "cancelled", .type = "bool", .flags = STACK_TF_COMPUTED},
            {0},
        },
    .read = read_context,
};

static const stack_tf_attribute attributes[] = {
    {.name = "greeting", .type = "string", .flags = STACK_TF_OPTIONAL, .default_json = "\"hello\""},
    {.name = "token", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE},
    {0},
};

static const stack_tf_attribute meta_attributes[] = {
    {.name = "module", .type = "string", .flags = STACK_TF_OPTIONAL},
    {0},
};

static const stack_tf_resource *const resources[] = {
    &types_resource,   &nested_resource,    &tagged_resource,   &layered_resource,
    &planned_resource, &fixed_resource,     &checked_resource,  &retired_resource,
    &file_resource,    &pair_resource,      &faulty_resource,   &slow_resource,
    &mistake_resource, &versioned_resource, &reshaped_resource, NULL};
static const stack_tf_data_source *const data_sources[] = {
    &echo_source, &numbers_source, &context_source, &checked_source, &mistake_source, NULL};
static const stack_tf_ephemeral *const ephemerals[] = {&lease_ephemeral, NULL};
static const stack_tf_function *const functions[] = {&join_function,
                                                     &divide_function,
                                                     &same_function,
                                                     &rebuild_function,
                                                     &split_function,
                                                     &forgetful_function,
                                                     NULL};

static const stack_tf_provider provider = {
    .address = "example/core",
    .version = "1.2.3",
    .description = "Uses **every** feature.",
    .attributes = attributes,
    .meta_attributes = meta_attributes,
    .resources = resources,
    .data_sources = data_sources,
    .ephemerals = ephemerals,
    .functions = functions,
    .validate = validate,
    .configure = configure,
    .release = release,
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
