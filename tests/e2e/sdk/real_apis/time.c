#define _POSIX_C_SOURCE 200809L
#include "real_apis.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONG_MS = 120 * 1000
};

static bool is(const char *text, const char *wanted)
{
    return text && strcmp(text, wanted) == 0;
}

static bool is_ready(stack_tf_call *call, void *self)
{
    const char *way = stack_tf_string(self, "way");
    int64_t looks = stack_tf_int(self, "looks") + 1;
    journal("look", stack_tf_string(self, "id"));
    stack_tf_set_int(self, "looks", looks);
    if (is(way, "break"))
        stack_tf_error(call, NULL, "Broken", "It will never boot.");
    return is(way, "soon") && looks == 3;
}

/* The variable STALL names the operation that takes its time, and `way` says how. */
static void work(stack_tf_call *call, stack_tf_value *self, const char *operation)
{
    const char *way = stack_tf_string(self, "way");
    if (!is(operation, "read"))
        journal(operation, stack_tf_string(self, "id"));
    if (!stack_tf_is_known(self, "looks"))
        stack_tf_set_int(self, "looks", 0);
    if (!is(getenv("STALL"), operation))
        return;
    struct pollfd cancellation = {.fd = stack_tf_cancel_fd(call), .events = POLLIN};
    if (is(way, "poll") || is(way, "late")) {
        if (poll(&cancellation, 1, LONG_MS) == 1 && is(way, "poll"))
            stack_tf_error(call, NULL, "Stopped", "The descriptor is readable.");
    } else if (is(way, "silent")) {
        stack_tf_cancelled(call, LONG_MS);
    } else {
        stack_tf_wait(call, is_ready, self, "the boot");
    }
}

static void create(stack_tf_call *call, stack_tf_value *self)
{
    work(call, self, "create");
}

static void refresh(stack_tf_call *call, stack_tf_value *self)
{
    work(call, self, "read");
}

static void update(stack_tf_call *call, stack_tf_value *self)
{
    work(call, self, "update");
}

static void destroy(stack_tf_call *call, stack_tf_value *self)
{
    work(call, self, "destroy");
}

/* As careless as a hook can be about what has changed. */
static void plan(stack_tf_call *call, stack_tf_value *self)
{
    if (!stack_tf_equal(self, stack_tf_prior(call)))
        stack_tf_set_unknown(self, "looks");
    if (is(stack_tf_string(self, "way"), "replace"))
        stack_tf_require_replace(call, self);
}

static const stack_tf_attribute attributes[] = {
    {.name = "id", .type = "string", .flags = STACK_TF_REQUIRED},
    {.name = "way", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "looks", .type = "number", .flags = STACK_TF_COMPUTED},
    {0},
};

const stack_tf_resource slow_resource = {
    .name = "realapi_slow",
    .attributes = attributes,
    .create = create,
    .read = refresh,
    .update = update,
    .destroy = destroy,
    .plan = plan,
    .timeouts = {.create = "2m", .read = "3m", .update = "150ms", .destroy = "4m"},
};

const stack_tf_data_source slow_data_source = {
    .name = "realapi_slow",
    .attributes = attributes,
    .read = refresh,
    .timeouts = {.read = "100ms"},
};
