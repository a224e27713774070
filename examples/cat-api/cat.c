/* The cats_cat resource. */
#include "cats.h"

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

/* Creates the cat while its id is unknown, and updates it afterwards. */
static void save_cat(stack_tf_call *call, stack_tf_value *self)
{
    const char *id = stack_tf_string(self, "id");
    const char *body = stack_tf_format(call, "{\"name\": %s, \"colour\": %s, \"toys\": %s}",
                                       stack_tf_json(self, "name"), stack_tf_json(self, "colour"),
                                       stack_tf_json(self, "toys"));
    const char *cat = cats_request(call, id ? "PUT" : "POST", id, body);
    if (cat)
        stack_tf_set_json(self, NULL, cat);
    else if (!stack_tf_failed(call))
        stack_tf_error(call, NULL, "The cat has left", "Plan again to get another.");
}

static void read_cat(stack_tf_call *call, stack_tf_value *self)
{
    const char *cat = cats_request(call, "GET", stack_tf_string(self, "id"), NULL);
    if (cat)
        stack_tf_set_json(self, NULL, cat);
    else
        stack_tf_set_null(self, NULL); /* Gone. After an error the SDK keeps the state. */
}

static void destroy_cat(stack_tf_call *call, stack_tf_value *self)
{
    if (!stack_tf_bool(self, "keep_on_destroy"))
        cats_request(call, "DELETE", stack_tf_string(self, "id"), NULL);
}

/* Version 0 had one `toy` where version 1 has a set of `toys`. */
static void upgrade_cat(stack_tf_call *call, stack_tf_value *self)
{
    const char *toy = stack_tf_string(stack_tf_prior(call), "toy");
    stack_tf_set_empty(self, "toys");
    if (toy)
        stack_tf_set_string(stack_tf_append(self, "toys"), NULL, toy);
}

const stack_tf_resource cat_resource = {
    .name = "cats_cat",
    .description = "A cat in the shelter.",
    .attributes = attributes,
    .create = save_cat,
    .read = read_cat,
    .update = save_cat,
    .destroy = destroy_cat,
    .import_attribute = "id",
    .version = 1,
    .upgrade = upgrade_cat,
};
