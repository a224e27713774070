/* Handlers that fail, or wait to be cancelled, on request. */
#include "core.h"

#include <poll.h>
#include <stdlib.h>

static void apply_faulty(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_string(self, "first", stack_tf_string(self, "name"));
    stack_tf_set_private(call, stack_tf_string(self, "name"), stack_tf_length(self, "name"));
    if (is(self, "fault", "partial"))
        stack_tf_save_partial(call);
    if (is(self, "fault", "partial") || is(self, "fault", "total"))
        stack_tf_error(call, stack_tf_get(self, "fault"), "Out of stock", "Try tomorrow.");
    if (is(self, "fault", "noisy"))
        stack_tf_warning(call, NULL, "Bad \xFF byte", "\x1B[31m%0200000d", 1);
    if (!stack_tf_failed(call))
        stack_tf_set_string(self, "second", "done");
}

static void fail_on_request(stack_tf_call *call, stack_tf_value *self)
{
    if (!getenv("CORE_OUTAGE"))
        return;
    stack_tf_set_string(self, "first", "scribbled");
    stack_tf_error(call, NULL, "Outage", "Try later.");
}

const stack_tf_resource faulty_resource = {
    .name = "core_faulty",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED},
            {.name = "fault", .type = "string", .flags = STACK_TF_OPTIONAL},
            {.name = "first", .type = "string", .flags = STACK_TF_COMPUTED},
            {.name = "second", .type = "string", .flags = STACK_TF_COMPUTED},
            {0},
        },
    .create = apply_faulty,
    .read = fail_on_request,
    .update = apply_faulty,
    .destroy = fail_on_request,
};

static void create_slowly(stack_tf_call *call, stack_tf_value *self)
{
    enum {
        PATIENCE_MS = 120000
    };
    stamp_unknowns(call, self);
    stack_tf_save_partial(call);
    struct pollfd watched = {.fd = stack_tf_cancel_fd(call), .events = POLLIN};
    journal("waiting");
    if (is(self, "name", "poll"))
        while (poll(&watched, 1, PATIENCE_MS) < 0)
            continue;
    if (stack_tf_cancelled(call, is(self, "name", "poll") ? 0 : PATIENCE_MS)) {
        journal("cancelled");
        stack_tf_error(call, NULL, "Gave up waiting", "The object may exist.");
    }
}

const stack_tf_resource slow_resource = {
    .name = "core_slow",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED},
            {.name = "id", .type = "string", .flags = STACK_TF_COMPUTED},
            {0},
        },
    .create = create_slowly,
};
