/* Makes a call that the server refuses, and prints its CPU seconds and the error's last header.
 * It is a read, so that the inputs cost only the search for them.
 *
 * usage: errors URL INPUTS */
#include <stack/stack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: errors URL INPUTS\n", stderr);
        return EXIT_FAILURE;
    }
    stack_client *client = stack_client_new(argv[1]);
    stack_client_set_api_token(client, "bench-token");
    stack_request *request = stack_request_new(client);
    stack_request_set_install_id(request, "inl-bench");
    for (long i = strtol(argv[2], NULL, 10); i-- > 0;) {
        char value[48];
        snprintf(value, sizeof value, "value-of-input-%06ld", i);
        stack_request_add_input(request, value, value, strlen(value));
    }

    stack_config *config;
    stack_error *error;
    const clock_t start = clock();
    const stack_status status = stack_fetch_config(&config, request, &error);
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    const char *echo = stack_error_header(error, "X-Last");
    printf("%f %s\n", seconds, echo ? echo : stack_error_message(error));
    stack_error_free(error);
    stack_config_free(config);
    stack_request_free(request);
    stack_client_free(client);
    return status == STACK_ERROR_REFUSED ? EXIT_SUCCESS : EXIT_FAILURE;
}
