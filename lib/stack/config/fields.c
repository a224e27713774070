/* Every field of a config, declared once. Parsing, flattening, the provider's schema and its
 * reference pages all follow this table. */
#include "stack/config/fields.h"

#include "util/base/attributes.h"

#define FIELD(field_kind, field_name, text) \
    .kind = (field_kind), .name = (field_name), .description = (text)
#define STRING(name, text) FIELD(STACK_KIND_STRING, name, text)
#define BOOL(name, text) FIELD(STACK_KIND_BOOL, name, text)
#define INTEGER(name, text) FIELD(STACK_KIND_INTEGER, name, text)
#define LIST(name, element, text) FIELD(STACK_KIND_LIST, name, text), .children = &(element)
#define MAP(name, element, text) FIELD(STACK_KIND_MAP, name, text), .children = &(element)
#define OBJECT(name, members, text)                              \
    FIELD(STACK_KIND_OBJECT, name, text), .children = (members), \
                                          .member_count = STACK__COUNT(members)

/* Each cloud grants the runner one identity for each of three operations. */
#define EACH_OPERATION(GRANTS)                                         \
    GRANTS("provision_", "the role that provisions the install"),      \
        GRANTS("maintenance_", "the role that maintains the install"), \
        GRANTS("deprovision_", "the role that removes the install")

#define ROLE_ENABLED BOOL("enabled", "Whether the role is switched on.")
#define BREAK_GLASS_ROLES(role) \
    MAP("break_glass_roles", role, "Roles for emergencies, by name. They arrive disabled.")
#define CUSTOM_ROLES(role) \
    MAP("custom_roles", role, "Further roles that the app defines, by name. They arrive enabled.")
#define VPC_TEMPLATE STRING("vpc_nested_template_url", "URL of the template for the network.")
#define RUNNER_TEMPLATE STRING("runner_nested_template_url", "URL of the template for the runner.")

static const stack_field string = {STRING("", "")};
static const stack_field strings = {LIST("", string, "")};

/* clang-format off */
#define GCP_GRANTS(prefix, role)                                                                   \
    {LIST(prefix "permissions", string,                                                            \
          "IAM permissions of " role ": those of all its policies, joined.")},                     \
    {MAP(prefix "policies", strings, "IAM permissions of " role ", by policy name.")},             \
    {STRING(prefix "predefined_role",                                                              \
            "The last item of `" prefix "predefined_roles`, or empty.")},                          \
    {LIST(prefix "predefined_roles", string,                                                       \
          "Predefined roles, such as `roles/viewer`, to bind to " role "."),                       \
     .widens_previous = true}

#define AWS_GRANTS(prefix, role)                                                                   \
    {LIST(prefix "permissions", string,                                                            \
          "IAM actions allowed to " role ". Newer control planes leave this empty and send a "     \
          "policy document.")},                                                                    \
    {STRING(prefix "inline_policy_document",                                                       \
            "Inline IAM policy of " role ", as JSON text, or empty.")},                            \
    {LIST(prefix "managed_policy_arns", string,                                                    \
          "ARNs of the managed policies to attach to " role ".")}

#define AZURE_GRANTS(prefix, role)                                                                 \
    {LIST(prefix "actions", string, "Azure actions allowed to " role ".")},                        \
    {LIST(prefix "built_in_roles", string, "GUIDs of the built-in roles to assign to " role ".")}
/* clang-format on */

static const stack_field gcp_role_members[] = {GCP_GRANTS("", "this role"), {ROLE_ENABLED}};
static const stack_field gcp_role = {OBJECT("", gcp_role_members, "")};
static const stack_field gcp_members[] = {
    {STRING("project_id", "The project to install into. Empty until the install has a target.")},
    {STRING("region", "The region to install into. Empty until the install has a target.")},
    {STRING("runner_init_script_url", "URL of the script that sets up the runner's machine.")},
    {STRING("runner_api_token", "The token that the runner signs in with. The control plane may "
                                "issue a new one for every read."),
     .sensitive = true},
    {STRING("runner_machine_type", "Compute Engine machine type of the runner.")},
    EACH_OPERATION(GCP_GRANTS),
    {BREAK_GLASS_ROLES(gcp_role)},
    {CUSTOM_ROLES(gcp_role)},
};

static const stack_field aws_role_members[] = {AWS_GRANTS("", "this role"), {ROLE_ENABLED}};
static const stack_field aws_role = {OBJECT("", aws_role_members, "")};
static const stack_field aws_members[] = {
    {STRING("region", "The region to install into.")},
    {STRING("cluster_name", "Name of the install's Kubernetes cluster.")},
    {STRING("runner_machine_type", "EC2 instance type of the runner.")},
    {VPC_TEMPLATE},
    {RUNNER_TEMPLATE},
    {LIST("nuon_support_iam_role_arns", string,
          "ARNs of the support roles that the install's roles trust.")},
    EACH_OPERATION(AWS_GRANTS),
    {BREAK_GLASS_ROLES(aws_role)},
    {CUSTOM_ROLES(aws_role)},
};

static const stack_field azure_role_members[] = {AZURE_GRANTS("", "this role"), {ROLE_ENABLED}};
static const stack_field azure_role = {OBJECT("", azure_role_members, "")};
static const stack_field azure_members[] = {
    {STRING("location", "The location to install into.")},
    {STRING("subscription_id", "The subscription to install into.")},
    {STRING("subscription_tenant_id", "The tenant that owns the subscription.")},
    {STRING("runner_vm_size", "Virtual machine size of the runner.")},
    {STRING("container_image_url", "The runner's container image, without its tag.")},
    {STRING("container_image_tag", "Tag of the runner's container image.")},
    {VPC_TEMPLATE},
    {RUNNER_TEMPLATE},
    EACH_OPERATION(AZURE_GRANTS),
    {BREAK_GLASS_ROLES(azure_role)},
    {CUSTOM_ROLES(azure_role)},
};

static const stack_field secret_members[] = {
    {STRING("description", "What the secret is for.")},
    {BOOL("required", "Whether the install needs a value for it.")},
    {STRING("value", "The app's default value, which is usually empty."), .sensitive = true},
};
static const stack_field secret = {OBJECT("", secret_members, "")};

static const stack_field custom_stack_members[] = {
    {STRING("name", "Name of the custom stack.")},
    {INTEGER("index", "Its place in the order of deployment.")},
    {MAP("parameters", string, "Values of its parameters, by name.")},
    {STRING("module", "The module that implements it. GCP only.")},
    {MAP("outputs", string, "Its outputs, by name. AWS and Azure only.")},
    {MAP("input_parameters", string,
         "For each parameter that an install input supplies, the name of that input.")},
};
static const stack_field custom_stack = {OBJECT("", custom_stack_members, "")};

static const stack_field root_members[] = {
    {STRING("install_id", "ID of the install.")},
    {STRING("org_id", "ID of the organisation that owns the app.")},
    {STRING("app_id", "ID of the app that is installed.")},
    {STRING("cloud", "The install's cloud: `aws`, `gcp` or `azure`.")},
    {STRING("runner_id", "ID of the install's runner.")},
    {STRING("runner_api_url", "Base URL of the API that the runner calls.")},
    {STRING("phone_home_url", "Where the stack reports to. In generation 1 it ends with the "
                              "phone-home id, which is a credential."),
     .may_be_sensitive = true},
    {STRING("stack_version_id", "ID of the newest stack version that is ready, or empty. Pass it "
                                "to `stack_phone_home` to report again for each new version.")},
    {MAP("install_inputs", string,
         "The inputs that the customer supplies, by name: the current value, else the default, "
         "else empty. Those named in `sensitive_input_names` are here in clear.")},
    {LIST("required_input_names", string, "Names of the inputs that need a value."),
     .wire_name = "required_inputs"},
    {LIST("sensitive_input_names", string, "Names of the inputs whose values are secret."),
     .wire_name = "sensitive_inputs"},
    {LIST("auto_generate_secrets", string, "Names of the secrets that the stack must generate.")},
    {MAP("secrets", secret, "The secrets that the customer supplies, by name."), .sensitive = true},
    {LIST("custom_stacks", custom_stack, "The app's custom stacks, in order of `index`.")},
    {STRING("custom_stacks_template_url",
            "URL of the template that deploys the custom stacks. AWS and Azure only.")},
    {OBJECT("gcp", gcp_members, "Settings for Google Cloud; null on other clouds."),
     .optional = true},
    {OBJECT("aws", aws_members, "Settings for AWS; null on other clouds."), .optional = true},
    {OBJECT("azure", azure_members, "Settings for Azure; null on other clouds."), .optional = true},
};
static const stack_field root = {OBJECT("", root_members, "The config of an install's stack.")};

_Static_assert(STACK__COUNT(root_members) <= STACK__MAX_MEMBERS &&
                   STACK__COUNT(gcp_members) <= STACK__MAX_MEMBERS &&
                   STACK__COUNT(aws_members) <= STACK__MAX_MEMBERS &&
                   STACK__COUNT(azure_members) <= STACK__MAX_MEMBERS,
               "raise STACK__MAX_MEMBERS");

const stack_field *stack_field_root(void)
{
    return &root;
}

const stack_field *stack_field_member(const stack_field *object, size_t index)
{
    return object && index < object->member_count ? &object->children[index] : NULL;
}

const stack_field *stack__field_for_key(const stack_field *object, stack__json key)
{
    for (size_t i = 0; i < object->member_count; i++) {
        const stack_field *member = &object->children[i];
        if (stack__json_is_nocase(key, member->name) ||
            (member->wire_name && stack__json_is_nocase(key, member->wire_name)))
            return member;
    }
    return NULL;
}

const stack_field *stack_field_element(const stack_field *collection)
{
    stack_kind kind = stack_field_kind(collection);
    return kind == STACK_KIND_LIST || kind == STACK_KIND_MAP ? collection->children : NULL;
}

stack_kind stack_field_kind(const stack_field *field)
{
    return field ? field->kind : STACK_KIND_NULL;
}

const char *stack_field_name(const stack_field *field)
{
    return field ? field->name : "";
}

const char *stack_field_wire_name(const stack_field *field)
{
    return field && field->wire_name ? field->wire_name : stack_field_name(field);
}

const char *stack_field_description(const stack_field *field)
{
    return field ? field->description : "";
}

bool stack_field_is_sensitive(const stack_field *field)
{
    return field && field->sensitive;
}
