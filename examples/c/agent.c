/* Polls the install $INSTALL_ID, prints what changed, and reports. That replaces all outputs. */
#include <stack/stack.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void)
{
    stack_client *client = stack_client_new(NULL);
    stack_client_use_environment(client);
    stack_request *request = stack_request_new(client);
    stack_request_set_install_id(request, getenv("INSTALL_ID"));
    stack_request_set_deadline_ms(request, 30000);
    for (stack_config *reported = NULL, *now;; sleep(60)) {
        stack_review *review = NULL;
        stack_error *error;
        char *changes = NULL;
        stack_status status = stack_fetch_config(&now, request, &error);
        if (!error && stack_review_configs(&review, reported, now, NULL, &error) == STACK_OK &&
            (!reported || stack_review_count(review) > 0) &&
            stack_review_to_text(&changes, review, STACK_REVIEW_TABLE, 100, &error) == STACK_OK) {
            fputs(changes, stdout); /* A review holds no secret. Deploy the config here. */
            fflush(stdout);
            const char *version = stack_config_string(now, "stack_version_id");
            stack_request_set_stack_version_id(request, version);
            stack_request_set_output(request, "deployed_version", version);
            status = stack_phone_home(request, STACK_REPORT_UPDATE, &error);
        }
        if (error)
            fprintf(stderr, "agent: %s\n", stack_error_message(error));
        if (error && !stack_error_is_retryable(error) && status != STACK_ERROR_STALE)
            exit(EXIT_FAILURE);
        stack_config_free(error ? now : reported);
        reported = error ? reported : now;
        stack_string_free(changes);
        stack_review_free(review);
        stack_error_free(error);
    }
}
