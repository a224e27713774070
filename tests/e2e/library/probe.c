/* usage: probe THREADS
 * Each thread reads the config of inl1 and then reports, all on one client that is set up from
 * the environment. Prints a line for each: its status, the error's subject and its message. */
#include <pthread.h>
#include <stack/stack.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_THREADS = 64
};

static void *read_and_report(void *client)
{
    stack_request *request = stack_request_new(client);
    stack_request_set_install_id(request, "inl1");
    stack_request_set_payload(request, "{}", 2);
    stack_config *config;
    stack_error *error;
    stack_status status = stack_fetch_config(&config, request, &error);
    if (status == STACK_OK) {
        stack_request_set_phone_home_url(request, stack_config_string(config, "phone_home_url"));
        status = stack_phone_home(request, STACK_REPORT_CREATE, &error);
    }
    const char *subject = stack_error_subject(error);
    printf("%d|%s|%s\n", (int)status, subject ? subject : "", stack_error_message(error));
    stack_error_free(error);
    stack_config_free(config);
    stack_request_free(request);
    return NULL;
}

int main(int argc, char **argv)
{
    long count = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (count < 1 || count > MAX_THREADS)
        return 2;
    stack_client *client = stack_client_new(NULL);
    stack_client_use_environment(client);
    pthread_t threads[MAX_THREADS];
    for (long i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, read_and_report, client) != 0)
            return 1;
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    stack_client_free(client);
    return 0;
}
