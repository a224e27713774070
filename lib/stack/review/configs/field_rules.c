/* What each field of a config means for a review. */
#include "stack/review/configs/comparison.h"

static const char holds_roles[] = "it decides who holds the runner's roles";
static const char makes_roles[] = "a template can make any role";

static const struct setting_row {
    const char *names;
    stack__setting how;
} settings[] = {
    {"install_inputs", {STACK__SECTION_INPUTS, .kind = "input"}},
    {"required_input_names", {STACK__SECTION_INPUTS, .kind = "required input"}},
    {"sensitive_input_names", {STACK__SECTION_INPUTS, .kind = "sensitive input"}},
    {"secrets", {STACK__SECTION_SECRETS, .kind = "secret"}},
    {"auto_generate_secrets", {STACK__SECTION_SECRETS, .kind = "generated secret"}},
    {"runner_id runner_api_token runner_machine_type runner_vm_size container_image_tag",
     {STACK__SECTION_RUNNER, .kind = "setting"}},
    {"runner_api_url runner_init_script_url runner_nested_template_url container_image_url",
     {STACK__SECTION_RUNNER, "setting", holds_roles, .is_url = true}},
    {"stack_version_id", {STACK__SECTION_VERSIONS, .kind = "version"}},
    {"custom_stacks", {STACK__SECTION_STACKS, "custom stack", .stake = makes_roles}},
    {"custom_stacks_template_url vpc_nested_template_url",
     {STACK__SECTION_STACKS, "template", makes_roles, .is_url = true}},
    {"install_id",
     {STACK__SECTION_INSTALL, "setting", .stake = "it decides which secrets the runner may read"}},
    {"org_id app_id cloud phone_home_url region location cluster_name",
     {STACK__SECTION_INSTALL, .kind = "setting"}},
    {"project_id subscription_id subscription_tenant_id",
     {STACK__SECTION_ACCESS, "setting", .stake = "the grants then apply to other resources"}},
};

stack__setting stack__setting_for(const stack_field *field)
{
    const char *name = stack_field_name(field);
    for (size_t i = 0; i < STACK__COUNT(settings); i++)
        if (stack__words_have(settings[i].names, name, strlen(name)))
            return settings[i].how;
    return (stack__setting){STACK__SECTION_ACCESS, "setting", .stake = "it has no rule",
                            .is_url = true};
}

bool stack__is_role_field(const char *name)
{
    return stack__words_have("permissions inline_policy_document managed_policy_arns policies "
                             "predefined_role predefined_roles actions built_in_roles enabled",
                             name, strlen(name));
}

const char *stack__operation_of(const char *name)
{
    static const char *const operations[] = {"provision", "maintenance", "deprovision"};
    for (size_t i = 0; i < STACK__COUNT(operations); i++) {
        size_t length = strlen(operations[i]);
        if (stack__text_has_prefix(name, operations[i]) && name[length] == '_' &&
            stack__is_role_field(name + length + 1))
            return operations[i];
    }
    return NULL;
}

bool stack__field_is_named(const stack_field *field, const char *names)
{
    return stack__words_have(names, stack_field_name(field), strlen(stack_field_name(field)));
}

bool stack__field_is_cloud(const stack_field *field)
{
    return stack__field_is_named(field, "aws gcp azure");
}

bool stack__field_grants(const stack_field *field)
{
    return stack__operation_of(stack_field_name(field)) ||
           stack__field_is_named(field, STACK__PRINCIPALS " break_glass_roles custom_roles");
}
