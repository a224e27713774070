/* terraform-provider-script, a drop-in for orgads/script. */
#include "environment.h"
#include "resource.h"

#define WITHOUT_NUL .pattern = "[^\\x00]*+", .pattern_words = "free of NUL bytes"
#define COMMAND .type = "list(string)", .flags = STACK_TF_REQUIRED, .min_items = 1, WITHOUT_NUL

static const stack_tf_attribute script_attributes[] = {
    {.name = "create",
     COMMAND,
     .description = "The program and arguments that create the object. It prints a JSON object "
                    "with the strings `id` and `resource`."},
    {.name = "read",
     COMMAND,
     .description = "The command that describes the object as `create` does, with an empty `id` "
                    "if it is gone. `##ID##` stands for the id."},
    {.name = "update",
     COMMAND,
     .description = "The command that changes the object. `##ID##` stands for the id, and "
                    "`##CS##` or `##RES##` for what `target_state` printed."},
    {.name = "delete",
     COMMAND,
     .description = "The command that removes the object. `##ID##` stands for the id."},
    {.name = "target_state",
     COMMAND,
     .description = "The command that prints what `resource` should be; any difference, even a "
                    "final newline, plans an update. `##CS##` stands for the current `resource`."},
    {.name = "working_dir",
     .type = "string",
     .flags = STACK_TF_REQUIRED,
     WITHOUT_NUL,
     .description = "Where the commands run. A relative path starts from Terraform's directory, "
                    "and `\"\"` is that directory."},
    {.name = "timeout",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .description = "How long each command may run, such as `90s` or `1h30m`. Unset, it is 24 "
                    "hours."},
    {.name = "resource",
     .type = "string",
     .flags = STACK_TF_COMPUTED,
     .description = "The object's state, in whatever form the commands agree on."},
    {.name = "id",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_COMPUTED | STACK_TF_KEEP,
     .description = "The id that `create` printed. It cannot be set."},
    {0},
};

static const stack_tf_resource script = {
    .name = "script",
    .description = "An object that is managed by five commands. Each is a list of a program and "
                   "its arguments, and runs without a shell.",
    .attributes = script_attributes,
    .validate = script_validate,
    .plan = script_plan,
    .create = script_create,
    .read = script_read,
    .update = script_update,
    .destroy = script_destroy,
    .import_state = script_import,
};

static const stack_tf_attribute provider_attributes[] = {
    {.name = "environment",
     .type = "map(string)",
     .flags = STACK_TF_OPTIONAL,
     .description = "Variables for every command, on top of Terraform's own environment. They "
                    "are not stored in the state. Null values are left out."},
    {.name = "sensitive_environment",
     .type = "map(string)",
     .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE,
     .description = "As `environment`, for credentials. Errors and logs show `***` for these "
                    "values, and it is an error if a command prints one in a result."},
    {0},
};

static const stack_tf_provider provider = {
    .address = "orgads/script",
    .version = STACK_BUILD_VERSION,
    .description = "Manages objects through your own commands.",
    .attributes = provider_attributes,
    .validate = environment_validate,
    .resources = (const stack_tf_resource *const[]){&script, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
