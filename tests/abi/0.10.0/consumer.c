/* A program as it could be written for 0.10.0. It must never be edited to suit a later release. */
#include <stack/stack.h>

#include <stdio.h>
#include <string.h>

static bool count_secrets(void *context, const char *path, const stack_value *value)
{
    (void)path;
    *(int *)context += stack_value_is_sensitive(value);
    return true;
}

static void describe(const stack_config *config)
{
    int secrets = 0;
    char *json = NULL;
    if (stack_config_pairs(config, count_secrets, &secrets, NULL) == STACK_OK &&
        stack_config_to_json(&json, config, STACK_SHOW_SENSITIVE, NULL) == STACK_OK)
        printf("%s\n%s\n", secrets ? stack_config_string(config, "gcp.region") : "", json);
    stack_string_free(json);
}

int main(int argc, char **argv)
{
    static const char payload[] = "{\"network\": \"main\"}";
    stack_client *client = stack_client_new(NULL);
    stack_client_use_environment(client);
    stack_request *request = stack_request_new(client);
    stack_request_set_install_id(request, argv[argc - 1]);
    stack_request_set_payload(request, payload, strlen(payload));

    stack_config *config = NULL;
    stack_error *error = NULL;
    stack_status status = stack_fetch_config(&config, request, &error);
    if (status == STACK_OK) {
        describe(config);
        status = stack_phone_home(request, STACK_REPORT_UPDATE, &error);
    }
    if (status == STACK_ERROR_NOT_FOUND)
        printf("not found: %d\n", stack_error_http_status(error));
    stack_error_free(error);
    stack_config_free(config);
    stack_request_free(request);
    stack_client_free(client);
    return status != STACK_OK;
}
