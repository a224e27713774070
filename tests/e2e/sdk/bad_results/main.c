/* terraform-provider-badresult sets whatever it is told to, as a provider passes on an API's
 * answer. `on_create`, `on_read` and `on_plan` are JSON objects of attributes to set in that
 * handler. The JSON can spell with escapes what Terraform would normalise in a string. */
#include <stack/plugin.h>

#define EITHER (STACK_TF_OPTIONAL | STACK_TF_COMPUTED)

static void obey(stack_tf_value *self, const char *orders)
{
    if (stack_tf_is_null(self, orders))
        return;
    stack_tf_set_json(self, "scratch", stack_tf_string(self, orders));
    const stack_tf_value *wanted = stack_tf_get(self, "scratch");
    for (size_t i = 0; i < stack_tf_length(wanted, NULL); i++) {
        const char *name = stack_tf_key(stack_tf_at(wanted, i), NULL);
        stack_tf_set_json(self, name, stack_tf_json(wanted, name));
    }
    stack_tf_set_null(self, "scratch");
}

static void through_a_double(stack_tf_value *self)
{
    if (stack_tf_kind_of(self, "ratio") == STACK_TF_NUMBER)
        stack_tf_set_double(self, "ratio", stack_tf_double(self, "ratio"));
}

static void null_for_unknown(stack_tf_value *value)
{
    if (stack_tf_kind_of(value, NULL) == STACK_TF_UNKNOWN)
        stack_tf_set_null(value, NULL);
    for (size_t i = 0; !stack_tf_is_known(value, NULL); i++)
        null_for_unknown(stack_tf_edit_at(value, i));
}

static void create(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    null_for_unknown(self);
    stack_tf_set_string(self, "id", "made");
    through_a_double(self);
    obey(self, "on_create");
}

static void refresh(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    through_a_double(self);
    obey(self, "on_read");
}

static void plan(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    obey(self, "on_plan");
}

static void answer(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_json(self, NULL, stack_tf_string(stack_tf_config(call), "json"));
}

static const stack_tf_attribute row[] = {
    {.name = "id", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "extra", .type = "any", .flags = EITHER},
    {0},
};

static const stack_tf_attribute holder[] = {
    {.name = "map", .type = "map(any)", .flags = EITHER},
    {0},
};

static const stack_tf_attribute rule[] = {
    {.name = "port", .type = "number", .flags = STACK_TF_OPTIONAL},
    {0},
};

/* Only a resource has the first two. */
static const stack_tf_attribute attributes[] = {
    {.name = "key", .type = "list(string)", .flags = STACK_TF_COMPUTED | STACK_TF_IDENTITY},
    {.name = "id", .type = "string", .flags = STACK_TF_COMPUTED | STACK_TF_IDENTITY},
    {.name = "on_create", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "on_read", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "on_plan", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "scratch", .type = "any", .flags = STACK_TF_COMPUTED},
    {.name = "any", .type = "any", .flags = EITHER},
    {.name = "map", .type = "map(any)", .flags = EITHER},
    {.name = "list", .type = "list(any)", .flags = EITHER},
    {.name = "set", .type = "set(any)", .flags = EITHER},
    {.name = "lists", .type = "map(list(any))", .flags = EITHER},
    {.name = "names", .type = "set(string)", .flags = EITHER},
    {.name = "tags", .type = "map(string)", .flags = EITHER},
    {.name = "ratio", .type = "number", .flags = STACK_TF_OPTIONAL},
    {.name = "word", .type = "string", .flags = STACK_TF_OPTIONAL, .default_json = "\"e\\u0301\""},
    {.name = "rows", .type = "list(object)", .flags = EITHER, .attributes = row},
    {.name = "holder", .type = "object", .flags = STACK_TF_BLOCK, .attributes = holder},
    {.name = "rule", .type = "list(object)", .flags = STACK_TF_BLOCK, .attributes = rule},
    {.name = "rule_set", .type = "set(object)", .flags = STACK_TF_BLOCK, .attributes = rule},
    {.name = "rule_map", .type = "map(object)", .flags = STACK_TF_BLOCK, .attributes = rule},
    {0},
};

static const stack_tf_resource resource = {
    .name = "badresult_it",
    .attributes = attributes,
    .create = create,
    .read = refresh,
    .update = create,
    .plan = plan,
};
static const stack_tf_data_source source = {
    .name = "badresult_it", .attributes = attributes + 2, .read = refresh};
static const stack_tf_ephemeral ephemeral = {
    .name = "badresult_it", .attributes = attributes + 2, .open = refresh};
static const stack_tf_function function = {
    .name = "map",
    .parameters = (const stack_tf_attribute[]){{.name = "json", .type = "string"}, {0}},
    .result = &(const stack_tf_attribute){.type = "map(any)"},
    .run = answer,
};

static const stack_tf_provider provider = {
    .address = "example/badresult",
    .resources = (const stack_tf_resource *const[]){&resource, NULL},
    .data_sources = (const stack_tf_data_source *const[]){&source, NULL},
    .ephemerals = (const stack_tf_ephemeral *const[]){&ephemeral, NULL},
    .functions = (const stack_tf_function *const[]){&function, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
