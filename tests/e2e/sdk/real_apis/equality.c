#include "real_apis.h"

#include <string.h>

static size_t length_without_dot(const stack_tf_value *host)
{
    size_t length = stack_tf_length(host, NULL);
    return length - (length && stack_tf_string(host, NULL)[length - 1] == '.');
}

static bool is_same_host(stack_tf_call *call, const stack_tf_value *a, const stack_tf_value *b)
{
    if (!stack_tf_string(a, NULL) || !stack_tf_string(b, NULL) || stack_tf_equal(a, b)) {
        stack_tf_error(call, a, "Broken promise", "`same` got a null, unknown or equal value.");
        return false;
    }
    return length_without_dot(a) == length_without_dot(b) &&
           memcmp(stack_tf_string(a, NULL), stack_tf_string(b, NULL), length_without_dot(a)) == 0;
}

static const stack_tf_attribute part[] = {
    {.name = "name",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_IGNORE_CASE | STACK_TF_REPLACE},
    {.name = "doc", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_JSON},
    {.name = "host", .type = "string", .flags = STACK_TF_OPTIONAL, .same = is_same_host},
    {.name = "size", .type = "number", .flags = STACK_TF_OPTIONAL},
    {.name = "serial", .type = "string", .flags = STACK_TF_COMPUTED},
    {0},
};

static const stack_tf_attribute outer[] = {
    {.name = "size", .type = "number", .flags = STACK_TF_OPTIONAL},
    {.name = "parts", .type = "list(object)", .flags = STACK_TF_OPTIONAL, .attributes = part},
    {0},
};

#define NAMES (STACK_TF_OPTIONAL | STACK_TF_IGNORE_CASE)

static const stack_tf_attribute attributes[] = {
    {.name = "id", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_REPLACE},
    {.name = "size", .type = "number", .flags = STACK_TF_OPTIONAL},
    {.name = "doc",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_JSON | STACK_TF_REPLACE},
    {.name = "name", .type = "string", .flags = NAMES, .default_json = "\"default\""},
    {.name = "host", .type = "string", .flags = STACK_TF_OPTIONAL, .same = is_same_host},
    {.name = "name_list", .type = "list(string)", .flags = NAMES},
    {.name = "name_set", .type = "set(string)", .flags = NAMES},
    {.name = "docs", .type = "map(list(string))", .flags = STACK_TF_OPTIONAL | STACK_TF_JSON},
    {.name = "one", .type = "object", .flags = STACK_TF_OPTIONAL, .attributes = part},
    {.name = "by_key", .type = "map(object)", .flags = STACK_TF_OPTIONAL, .attributes = part},
    {.name = "bag", .type = "set(object)", .flags = STACK_TF_OPTIONAL, .attributes = part},
    {.name = "deep", .type = "set(object)", .flags = STACK_TF_OPTIONAL, .attributes = outer},
    {.name = "listed", .type = "list(object)", .flags = STACK_TF_BLOCK, .attributes = part},
    {.name = "loose", .type = "set(object)", .flags = STACK_TF_BLOCK, .attributes = part},
    {.name = "url", .type = "string", .flags = STACK_TF_COMPUTED, .follows = "name host"},
    {.name = "touched", .type = "string", .flags = STACK_TF_COMPUTED},
    {0},
};

const stack_tf_resource spelt_resource = {
    .name = "realapi_spelt",
    .attributes = attributes,
    .create = save_object,
    .read = read_object,
    .update = save_object,
    .destroy = destroy_object,
    .import_attribute = "id",
};

const stack_tf_resource named_resource = {
    .name = "realapi_named",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "name",
             .type = "string",
             .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY | STACK_TF_IGNORE_CASE},
            {0},
        },
    .create = echo,
    .read = echo,
    .import_state = echo,
};

const stack_tf_data_source spelt_data_source = {
    .name = "realapi_spelt",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "doc", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_JSON},
            {.name = "host", .type = "string", .flags = STACK_TF_OPTIONAL, .same = is_same_host},
            {.name = "name_set", .type = "set(string)", .flags = NAMES},
            {.name = "name_plain", .type = "string", .flags = STACK_TF_OPTIONAL},
            {.name = "local", .type = "bool", .flags = STACK_TF_OPTIONAL | STACK_TF_LOCAL},
            {0},
        },
    .read = echo,
};
