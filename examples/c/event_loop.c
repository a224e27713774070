/* Reads an install's config without blocking an event loop.
 *
 *     cc -pthread event_loop.c $(pkg-config --cflags --libs libstack) -o event_loop
 *     NUON_API_URL=... NUON_API_TOKEN=... ./event_loop INSTALL_ID
 *
 * libstack's calls block, so a worker thread makes the call. One pipe tells the loop that the
 * worker has finished, and another lets the loop cancel it. The loop goes on serving standard
 * input meanwhile: type "cancel" to stop the call, or any other line to see that it answers. */
#define _POSIX_C_SOURCE 200809L

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stack/stack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct fetch {
    pthread_t worker;
    int done[2], cancel[2];
    /* These belong to the worker from its start until it is joined. */
    stack_request *request;
    stack_status status;
    stack_config *config;
    stack_error *error;
} fetch;

/* Closing the write end makes a pipe readable for good, and cannot block or fail. */
static void signal_through(int ends[2])
{
    if (ends[1] >= 0)
        close(ends[1]);
    ends[1] = -1;
}

static void *work(void *context)
{
    fetch *self = context;
    self->status = stack_fetch_config(&self->config, self->request, &self->error);
    signal_through(self->done);
    return NULL;
}

/* Returns 0 or an errno value. */
static int start(fetch *self)
{
    if (pipe(self->done) != 0 || pipe(self->cancel) != 0)
        return errno;
    stack_request_set_cancel_fd(self->request, self->cancel[0]);
    return pthread_create(&self->worker, NULL, work, self);
}

/* Returns false at the end of the input. */
static bool serve_input(fetch *self)
{
    char line[256] = {0};
    if (read(STDIN_FILENO, line, sizeof line - 1) <= 0)
        return false;
    if (strstr(line, "cancel"))
        signal_through(self->cancel);
    else
        puts("still waiting");
    fflush(stdout);
    return true;
}

static void run_loop(fetch *self)
{
    struct pollfd watched[] = {{.fd = self->done[0], .events = POLLIN},
                               {.fd = STDIN_FILENO, .events = POLLIN}};
    while (!watched[0].revents) {
        int ready = poll(watched, 2, -1);
        if (ready < 0 && errno != EINTR)
            break;
        if (ready > 0 && watched[1].revents && !serve_input(self))
            watched[1].fd = -1;
    }
    /* If the loop ends early, this keeps the join short. */
    signal_through(self->cancel);
    pthread_join(self->worker, NULL);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: event_loop INSTALL_ID\n");
        return 2;
    }
    stack_client *client = stack_client_new(NULL);
    stack_client_use_environment(client);
    fetch call = {.request = stack_request_new(client)};
    stack_request_set_install_id(call.request, argv[1]);

    int problem = start(&call);
    if (problem) {
        fprintf(stderr, "event_loop: cannot start a worker: %s\n", strerror(problem));
    } else {
        run_loop(&call);
        printf("%s: %s\n", stack_status_name(call.status),
               call.config ? stack_config_string(call.config, "runner_id")
                           : stack_error_message(call.error));
        close(call.done[0]);
        close(call.cancel[0]);
    }

    stack_error_free(call.error);
    stack_config_free(call.config);
    stack_request_free(call.request);
    stack_client_free(client);
    return !problem && call.status == STACK_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
