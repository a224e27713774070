/* usage: crowded FREE
 * Reads the config of inl1 with only FREE descriptors left, and then with plenty, on one client.
 * Prints each read's status and message. */
#define _POSIX_C_SOURCE 200809L
#include <stack/stack.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static void read_config(stack_request *request)
{
    stack_config *config;
    stack_error *error;
    stack_status status = stack_fetch_config(&config, request, &error);
    printf("%d|%s\n", (int)status, stack_error_message(error));
    stack_error_free(error);
    stack_config_free(config);
}

int main(int argc, char **argv)
{
    struct rlimit usual;
    int first_free = dup(STDOUT_FILENO);
    if (argc != 2 || close(first_free) != 0 || getrlimit(RLIMIT_NOFILE, &usual) != 0)
        return 2;
    struct rlimit low = {(rlim_t)(first_free + strtol(argv[1], NULL, 10)), usual.rlim_max};
    stack_client *client = stack_client_new(NULL);
    stack_client_use_environment(client);
    stack_request *request = stack_request_new(client);
    stack_request_set_install_id(request, "inl1");
    setrlimit(RLIMIT_NOFILE, &low);
    read_config(request);
    setrlimit(RLIMIT_NOFILE, &usual);
    read_config(request);
    stack_request_free(request);
    stack_client_free(client);
    return 0;
}
