/* Finds cats for `terraform query`. */
#include "cats.h"

static const stack_tf_attribute filters[] = {
    {.name = "colour",
     .type = "string",
     .flags = STACK_TF_OPTIONAL,
     .one_of = "black ginger tabby white",
     .description = "Finds only cats of this colour."},
    {0},
};

static void find_cats(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *colour = stack_tf_get(self, "colour");
    const stack_tf_value *cats = stack_tf_parse_json(call, cats_request(call, "GET", NULL, NULL));
    if (stack_tf_kind_of(cats, NULL) != STACK_TF_TUPLE && !stack_tf_failed(call))
        stack_tf_error(call, NULL, "No list from the Cat API", "Check the provider's `url`.");
    for (size_t i = 0; !stack_tf_failed(call) && i < stack_tf_length(cats, NULL); i++) {
        const stack_tf_value *cat = stack_tf_at(cats, i);
        if (!stack_tf_is_null(colour, NULL) && !stack_tf_equal(colour, stack_tf_get(cat, "colour")))
            continue;
        stack_tf_value *found = stack_tf_list_add(call, stack_tf_string(cat, "name"));
        if (!found)
            break; /* Terraform has enough. */
        stack_tf_set_string(found, "id", stack_tf_string(cat, "id"));
    }
}

const stack_tf_list cat_list = {
    .name = "cats_cat",
    .description = "The cats in the shelter.",
    .attributes = filters,
    .find = find_cats,
};
