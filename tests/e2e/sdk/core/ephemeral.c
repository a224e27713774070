/* A lease that is opened, renewed and closed. */
#include "core.h"

#include <string.h>

static void remember(stack_tf_call *call, const char *text)
{
    stack_tf_set_private(call, text, strlen(text));
}

static void open_lease(stack_tf_call *call, stack_tf_value *self)
{
    const char *name = stack_tf_string(self, "name");
    if (is(self, "name", "taken")) {
        stack_tf_error(call, stack_tf_get(self, "name"), "Lease taken", "Pick another name.");
        return;
    }
    journal("open %s", name);
    stack_tf_set_string(self, "token",
                        stack_tf_format(call, "%s-%s-%s", stack_tf_string(self, "prefix"),
                                        (const char *)stack_tf_provider_data(call), name));
    remember(call, name);
    if (stack_tf_bool(self, "renew"))
        stack_tf_renew_after(call, 1);
}

static void renew_lease(stack_tf_call *call)
{
    journal("renew %s", stack_tf_private(call, NULL));
    remember(call, stack_tf_format(call, "%s+", stack_tf_private(call, NULL)));
    stack_tf_renew_after(call, 1);
}

static void close_lease(stack_tf_call *call)
{
    journal("close %s", stack_tf_private(call, NULL));
}

static void validate(stack_tf_call *call, const stack_tf_value *config)
{
    if (is(config, "name", ""))
        stack_tf_error(call, stack_tf_get(config, "name"), "Empty name", "Name the lease.");
}

const stack_tf_ephemeral lease_ephemeral = {
    .name = "core_lease",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED},
            {.name = "prefix",
             .type = "string",
             .flags = STACK_TF_OPTIONAL,
             .default_json = "\"t\""},
            {.name = "renew", .type = "bool", .flags = STACK_TF_OPTIONAL},
            {.name = "token", .type = "string", .flags = STACK_TF_COMPUTED | STACK_TF_SENSITIVE},
            {0},
        },
    .open = open_lease,
    .renew = renew_lease,
    .close = close_lease,
    .validate = validate,
};
