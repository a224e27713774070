/* Reads an install's config, and reports that its stack is up.
 *
 *     cc report.c $(pkg-config --cflags --libs libstack) -o report
 *     NUON_API_URL=... NUON_API_TOKEN=... ./report INSTALL_ID '{"vpc_id": "vpc-1"}'
 *
 * For a generation 1 control plane, set PHONE_HOME_ID in place of the token. */
#include <stack/stack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void describe(const stack_config *config)
{
    printf("runner %s on %s\n", stack_config_string(config, "runner_id"),
           stack_config_string(config, "cloud"));
    const stack_value *inputs = stack_config_find(config, "install_inputs");
    for (size_t i = 0; i < stack_value_count(inputs); i++) {
        const stack_value *input = stack_value_at(inputs, i);
        printf("input %s = %s\n", stack_value_key_at(inputs, i, NULL),
               stack_value_is_sensitive(input) ? "(sensitive)" : stack_value_string(input, NULL));
    }
}

/* With the stamp, a report is refused if the config has changed since it was read. */
static stack_status stamp_request(stack_request *request, const stack_config *config,
                                  stack_error **error)
{
    char *stamp;
    stack_status status = stack_config_stamp(&stamp, config, STACK_STAMP_SENSITIVE, error);
    stack_request_set_stamp(request, stamp);
    stack_string_free(stamp);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: report INSTALL_ID PAYLOAD\n");
        return 2;
    }
    const char *phone_home_id = getenv("PHONE_HOME_ID");

    stack_client *client = stack_client_new(NULL);
    stack_client_use_environment(client);
    stack_request *request = stack_request_new(client);
    stack_request_set_install_id(request, argv[1]);
    stack_request_set_phone_home_id(request, phone_home_id);
    stack_request_set_payload(request, argv[2], strlen(argv[2]));

    /* If anything above went wrong, this call says so. */
    stack_config *config;
    stack_error *error;
    stack_status status = stack_fetch_config(&config, request, &error);
    if (status == STACK_OK)
        status = stamp_request(request, config, &error);
    if (status == STACK_OK) {
        describe(config);
        stack_request_set_phone_home_type(request, stack_config_string(config, "cloud"));
        if (!phone_home_id)
            stack_request_set_phone_home_url(request,
                                             stack_config_string(config, "phone_home_url"));
        status = stack_phone_home(request, STACK_REPORT_CREATE, &error);
    }
    if (status == STACK_OK)
        printf("reported\n");
    else
        fprintf(stderr, "report: %s\n", stack_error_message(error));

    stack_error_free(error);
    stack_config_free(config);
    stack_request_free(request);
    stack_client_free(client);
    return status == STACK_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
