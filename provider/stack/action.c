/* The stack_phone_home action: an Update report on demand, with the resource's arguments. */
#include "provider.h"

#include <string.h>

#define IGNORED \
    "It has no effect here, and is accepted so that the resource's arguments can be copied."

/* Where the resource's description speaks of its state. */
static const struct {
    const char *name, *description;
} own_words[] = {
    {"payload_wo", "As `payload`, but kept out of the plan, so it can take an ephemeral value."},
    {"inputs_wo", "Generation 2: inputs to send along with `inputs`, but kept out of the plan, so "
                  "they can be ephemeral. No name may be in both."},
    {"stack_version_id", "The version that the report is about. It is not sent, but the "
                         "report is refused unless it is the newest."},
    {"payload_wo_version", IGNORED},
    {"inputs_wo_version", IGNORED},
    {"triggers", IGNORED},
};

static stack_tf_attribute reworded(stack_tf_attribute argument)
{
    for (size_t i = 0; i < sizeof own_words / sizeof *own_words; i++)
        if (strcmp(argument.name, own_words[i].name) == 0)
            argument.description = own_words[i].description;
    return argument;
}

static const stack_tf_attribute *arguments_of(const stack_tf_attribute *attributes)
{
    size_t count = 0;
    while (attributes[count].name)
        count++;
    stack_tf_attribute *arguments = allocate_for_good(count + 1, sizeof *arguments);
    for (size_t i = 0, kept = 0; i < count; i++)
        if (!(attributes[i].flags & STACK_TF_COMPUTED))
            arguments[kept++] = reworded(attributes[i]);
    return arguments;
}

/* Terraform shows progress as it is, so it names no argument: any may be sensitive. */
static void invoke(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_progress(call, "Sending an Update report.");
    send_report(call, self, STACK_REPORT_UPDATE);
    if (!stack_tf_failed(call))
        stack_tf_progress(call, "The control plane has acknowledged the report.");
}

stack_tf_action phone_home_action(void)
{
    return (stack_tf_action){
        .name = "stack_phone_home",
        .description = "Sends one Update report each time that it is invoked, and stores nothing. "
                       "It takes the arguments of the `stack_phone_home` resource. Needs Terraform "
                       "1.14.",
        .attributes = arguments_of(phone_home_resource.attributes),
        .invoke = invoke,
        .validate = phone_home_resource.validate,
    };
}
