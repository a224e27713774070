#include "real_apis.h"

static void note_release(void *name)
{
    journal("release", name);
}

static void read_pieces(stack_tf_call *call, stack_tf_value *self)
{
    static char first[] = "first", second[] = "second";
    if (stack_tf_own(call, first, note_release) != first || stack_tf_own(call, NULL, note_release))
        stack_tf_error(call, NULL, "Wrong handle", "stack_tf_own returned another.");
    stack_tf_own(call, second, note_release);

    stack_tf_value *row = stack_tf_append(self, "built");
    stack_tf_set_lossy_text(row, "text", "caf\xE9", 4);
    stack_tf_set_null(row, "nothing");
    stack_tf_set_value(row, "copied", stack_tf_get(self, "given"));
    stack_tf_set_bool(stack_tf_append(row, "e\xCC\x81"), NULL, true);
    stack_tf_set_int(stack_tf_append(self, "built"), NULL, 2);

    stack_tf_set_json(self, "grown", "{\"a\": {\"b\": [1]}}");
    stack_tf_set_string(stack_tf_append(stack_tf_edit(stack_tf_edit(self, "grown"), "a"), "b"),
                        NULL, "two");
    stack_tf_set_int(stack_tf_edit(stack_tf_edit(self, "alike"), "x"), "n", 1);
    stack_tf_set_null(stack_tf_edit(stack_tf_edit(self, "alike"), "y"), "n");
    journal("release", "none yet");
}

const stack_tf_data_source pieces_data_source = {
    .name = "realapi_pieces",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "given", .type = "set(string)", .flags = STACK_TF_REQUIRED},
            {.name = "built", .type = "any", .flags = STACK_TF_COMPUTED},
            {.name = "grown", .type = "any", .flags = STACK_TF_COMPUTED},
            {.name = "alike", .type = "map(any)", .flags = STACK_TF_COMPUTED},
            {0},
        },
    .read = read_pieces,
};

static const stack_tf_provider provider = {
    .address = "example/realapi",
    .resources =
        (const stack_tf_resource *const[]){&spelt_resource, &named_resource, &local_resource,
                                           &fixed_resource, &slow_resource, NULL},
    .data_sources = (const stack_tf_data_source *const[]){&spelt_data_source, &slow_data_source,
                                                          &pieces_data_source, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
