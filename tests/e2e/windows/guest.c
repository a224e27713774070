/* An outside author's provider, on libstack's DLL. Its one function does what its argument says. */
#include <stack/plugin.h>
#include <stack/stack.h>
#include <stdlib.h>
#include <string.h>
#include <winsock2.h>

/* As stack.h describes a cancel descriptor, and already readable. */
static SOCKET raised_socket(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    struct sockaddr *any = (struct sockaddr *)&address;
    int size = sizeof address;
    SOCKET made = socket(AF_INET, SOCK_DGRAM, 0);
    if (bind(made, any, size) || getsockname(made, any, &size) || connect(made, any, size) ||
        send(made, "!", 1, 0) != 1)
        abort();
    return made;
}

static const char *fetch(stack_tf_call *call, int cancel_fd)
{
    stack_client *client = stack_client_new(NULL);
    stack_client_use_environment(client);
    stack_request *request = stack_request_new(client);
    stack_config *config;
    stack_request_set_install_id(request, "inl1");
    stack_request_set_cancel_fd(request, cancel_fd);
    stack_status status = stack_fetch_config(&config, request, NULL);
    const char *result = status == STACK_ERROR_CANCELLED
                             ? "cancelled"
                             : stack_tf_format(call, "%zu %s", (size_t)status,
                                               stack_config_string(config, "org_id"));
    stack_config_free(config);
    stack_request_free(request);
    stack_client_free(client);
    return result;
}

static void run(stack_tf_call *call, stack_tf_value *self)
{
    const char *order = stack_tf_string(stack_tf_config(call), "order");
    if (!strcmp(order, "abort"))
        abort();
    if (!strcmp(order, "fault"))
        RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    int cancel_fd = strcmp(order, "cancel") ? stack_tf_cancel_fd(call) : (int)raised_socket();
    stack_tf_set_string(self, NULL, fetch(call, cancel_fd));
}

int wmain(void)
{
    const stack_tf_function act = {
        .name = "act",
        .parameters = (const stack_tf_attribute[]){{.name = "order", .type = "string"}, {0}},
        .result = &(const stack_tf_attribute){.type = "string"},
        .run = run,
    };
    const stack_tf_provider provider = {
        .address = "example/guest", .functions = (const stack_tf_function *const[]){&act, NULL}};
    char *arguments[] = {"guest", NULL};
    return stack_tf_main(&provider, 1, arguments);
}
