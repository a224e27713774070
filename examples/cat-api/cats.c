/* terraform-provider-cats. See docs/sdk/http-api.md. */
#include <stack/rest.h>

static const stack_tf_attribute attributes[] = {
    {.name = "id",
     .type = "string",
     .flags = STACK_TF_COMPUTED | STACK_TF_KEEP | STACK_TF_IDENTITY,
     .description = "Chosen by the API, such as `cat-1`."},
    {.name = "name",
     .type = "string",
     .flags = STACK_TF_REQUIRED,
     .description = "What the cat ignores when called."},
    {.name = "colour",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_REPLACE,
     .default_json = "\"tabby\"",
     .one_of = "black ginger tabby white",
     .description = "Another colour takes another cat."},
    {.name = "toys",
     .type = "set(string)",
     .flags = STACK_TF_OPTIONAL,
     .default_json = "[]",
     .description = "What it plays with."},
    {.name = "revision",
     .type = "number",
     .flags = STACK_TF_COMPUTED,
     .description = "Goes up with each change."},
    {.name = "keep_on_destroy",
     .type = "bool",
     .flags = STACK_TF_OPTIONAL | STACK_TF_LOCAL,
     .default_json = "false",
     .description = "Leaves the cat in the shelter when the resource is destroyed."},
    {0},
};

static void destroy_cat(stack_tf_call *call, stack_tf_value *self)
{
    if (!stack_tf_bool(self, "keep_on_destroy"))
        stack_rest_destroy(call, self);
}

/* Version 0 had one `toy` where version 1 has a set of `toys`. */
static void upgrade_cat(stack_tf_call *call, stack_tf_value *self)
{
    const char *toy = stack_tf_string(stack_tf_prior(call), "toy");
    stack_tf_set_empty(self, "toys");
    if (toy)
        stack_tf_set_string(stack_tf_append(self, "toys"), NULL, toy);
}

static const stack_tf_resource cat = {
    .name = "cats_cat",
    .description = "A cat in the shelter.",
    .attributes = attributes,
    .rest = STACK_REST(.path = "/cats/{id}", .create = "POST /cats", .update = "PUT",
                       .never_sent = "keep_on_destroy", .gone = {.says = "\"no_such_cat\""},
                       .list = {.path = "/cats", .display_name = "name"}),
    .destroy = destroy_cat,
    .version = 1,
    .upgrade = upgrade_cat,
};

static const stack_tf_attribute filters[] = {
    {.name = "colour",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .one_of = "black ginger tabby white",
     .description = "Finds only cats of this colour."},
    {0},
};

static const stack_tf_list cat_list = {
    .name = "cats_cat",
    .description = "The cats in the shelter.",
    .attributes = filters,
};

static const stack_tf_attribute settings[] = {
    {.name = "url",
     .type = "string",
     .flags = STACK_TF_REQUIRED,
     .description = "Where the Cat API listens, without a final slash."},
    {.name = "token",
     .type = "string",
     .flags = STACK_TF_REQUIRED | STACK_TF_SENSITIVE,
     .description = "The bearer token."},
    {0},
};

static const stack_tf_provider provider = {
    .address = "example.com/demo/cats",
    .version = "1.0.0",
    .description = "Manages cats through the Cat API.",
    .attributes = settings,
    .rest = STACK_REST_API(.settings = STACK_REST_OWN_SETTINGS),
    .resources = (const stack_tf_resource *const[]){&cat, NULL},
    .lists = (const stack_tf_list *const[]){&cat_list, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
