/* A provider whose calls wait, log, echo or crash on request. */
#include <stack/plugin.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Lets a test see how far a call has got: appends a line to the file $RPC_TRAIL. */
static void leave_trail(const char *event)
{
    const char *path = getenv("RPC_TRAIL");
    FILE *trail = path ? fopen(path, "ae") : NULL;
    if (trail) {
        fprintf(trail, "%s %ld\n", event, (long)getpid());
        fclose(trail);
    }
}

/* Takes `linger` seconds to return once it is cancelled. */
static void wait_for_cancellation(stack_tf_call *call, int64_t linger)
{
    stack_tf_cancel_fd(call);
    leave_trail("waiting");
    if (stack_tf_cancelled(call, 300000)) {
        leave_trail("cancelled");
        sleep((unsigned)linger);
        leave_trail("returning");
    }
}

static void run_wait(stack_tf_call *call, stack_tf_value *self)
{
    wait_for_cancellation(call, stack_tf_int(stack_tf_config(call), "linger"));
    stack_tf_set_string(self, NULL, "was cancelled");
}

static void run_echo(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_value(self, NULL, stack_tf_get(stack_tf_config(call), "value"));
}

static void run_log(stack_tf_call *call, stack_tf_value *self)
{
    const char *text = stack_tf_string(stack_tf_config(call), "text");
    for (int level = STACK_TF_LOG_TRACE; level <= STACK_TF_LOG_ERROR; level++)
        stack_tf_log(call, (stack_tf_log_level)level, "rpc %d %s", level, text);
    stack_tf_set_string(self, NULL, "logged");
}

static void create(stack_tf_call *call, stack_tf_value *self)
{
    if (stack_tf_bool(self, "crash"))
        abort();
    if (stack_tf_bool(self, "wait"))
        wait_for_cancellation(call, 0);
    stack_tf_set_bool(self, "cancelled", stack_tf_cancelled(call, 0));
    stack_tf_set_int(self, "pid", getpid());
}

static const stack_tf_resource thing = {
    .name = "rpc_thing",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "value", .type = "any", .flags = STACK_TF_OPTIONAL},
            {.name = "wait", .type = "bool", .flags = STACK_TF_OPTIONAL},
            {.name = "crash", .type = "bool", .flags = STACK_TF_OPTIONAL},
            {.name = "cancelled", .type = "bool", .flags = STACK_TF_COMPUTED},
            {.name = "pid", .type = "number", .flags = STACK_TF_COMPUTED},
            {0},
        },
    .create = create,
};

static const stack_tf_function wait_function = {
    .name = "wait",
    .parameters = (const stack_tf_attribute[]){{.name = "linger", .type = "number"}, {0}},
    .result = &(const stack_tf_attribute){.type = "string"},
    .run = run_wait,
};

static const stack_tf_function echo_function = {
    .name = "echo",
    .parameters = (const stack_tf_attribute[]){{.name = "value", .type = "any"}, {0}},
    .result = &(const stack_tf_attribute){.type = "any"},
    .run = run_echo,
};

static const stack_tf_function log_function = {
    .name = "log",
    .parameters = (const stack_tf_attribute[]){{.name = "text", .type = "string"}, {0}},
    .result = &(const stack_tf_attribute){.type = "string"},
    .run = run_log,
};

int main(int argc, char **argv)
{
    const char *address = getenv("RPC_ADDRESS");
    const stack_tf_provider provider = {
        .address = address ? address : "example/rpc",
        .version = "1.0.0",
        .resources = (const stack_tf_resource *const[]){&thing, NULL},
        .functions =
            (const stack_tf_function *const[]){&wait_function, &echo_function, &log_function, NULL},
    };
    return stack_tf_main(&provider, argc, argv);
}
