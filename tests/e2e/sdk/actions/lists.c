#include "actions.h"

#include <string.h>

static void report(void *line)
{
    journal("%s", (const char *)line);
}

static void find_crates(stack_tf_call *call, stack_tf_value *self)
{
    const char *prefix = stack_tf_string(self, "prefix"), *then = stack_tf_string(self, "then");
    int count = 0;
    for (; count < stack_tf_int(self, "count"); count++) {
        stack_tf_value *crate = stack_tf_list_add(call, stack_tf_format(call, "Crate %d", count));
        if (!crate)
            break;
        stack_tf_set_string(crate, "id", stack_tf_format(call, "%s%d", prefix, count));
    }
    journal("found %d of %s", count, prefix);
    stack_tf_own(call, "released", report);
    if (strcmp(then, "fail") == 0)
        stack_tf_error(call, stack_tf_get(self, "prefix"), "Lost count", "After %d.", count);
    else if (strcmp(then, "warn") == 0)
        stack_tf_warning(call, NULL, "Dim light", "Some of %s may be missing.", prefix);
    else if (strcmp(then, "forget") == 0)
        stack_tf_list_add(call, "Blank");
    else if (strcmp(then, "noise") == 0)
        stack_tf_set_string(stack_tf_list_add(call, "\xFF\x1B[2J"), "id", "noisy");
    else if (strcmp(then, "wait") == 0)
        journal("cancelled %d", stack_tf_cancelled(call, 120000));
}

const stack_tf_list crate_list = {
    .name = "actions_crate",
    .description = "Counts crates.",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "prefix",
             .type = "string",
             .flags = STACK_TF_OPTIONAL,
             .default_json = "\"c\""},
            {.name = "count", .type = "number", .flags = STACK_TF_OPTIONAL, .default_json = "3"},
            {.name = "then",
             .type = "string",
             .flags = STACK_TF_OPTIONAL,
             .default_json = "\"stop\"",
             .one_of = "stop fail warn forget noise wait"},
            {0},
        },
    .find = find_crates,
};
