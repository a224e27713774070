/* terraform-provider-cats: the provider block. See docs/sdk/http-api.md. */
#include "cats.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

static void check_token(stack_tf_call *call, const stack_tf_value *token)
{
    if (strcspn(stack_tf_string(token, NULL), "\r\n") != stack_tf_length(token, NULL))
        stack_tf_error(call, token, "Invalid token", "It must be one line; try trimspace().");
}

static const stack_tf_attribute attributes[] = {
    {.name = "url",
     .type = "string",
     .flags = STACK_TF_REQUIRED,
     .description = "Where the Cat API listens, without a final slash."},
    {.name = "token",
     .type = "string",
     .flags = STACK_TF_REQUIRED | STACK_TF_SENSITIVE,
     .validate = check_token,
     .description = "The bearer token."},
    {0},
};

static const stack_tf_resource *const resources[] = {&cat_resource, NULL};
static const stack_tf_list *const lists[] = {&cat_list, NULL};

static const stack_tf_provider provider = {
    .address = "example.com/demo/cats",
    .version = "1.0.0",
    .description = "Manages cats through the Cat API.",
    .attributes = attributes,
    .resources = resources,
    .lists = lists,
};

int main(int argc, char **argv)
{
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return EXIT_FAILURE;
    int status = stack_tf_main(&provider, argc, argv);
    curl_global_cleanup();
    return status;
}
