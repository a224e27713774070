/* Values of every type, read and written in every way. */
#include "core.h"

static stack_tf_value *slot_for(stack_tf_value *target, const stack_tf_value *source, size_t index)
{
    size_t length;
    const char *key = stack_tf_key(stack_tf_at(source, index), &length);
    if (key)
        return stack_tf_edit_key(target, key, length);
    return stack_tf_kind_of(source, NULL) == STACK_TF_TUPLE ? stack_tf_edit_at(target, index)
                                                            : stack_tf_append(target, NULL);
}

void rebuild(stack_tf_value *target, const stack_tf_value *source)
{
    switch (stack_tf_kind_of(source, NULL)) {
    case STACK_TF_NULL:
        stack_tf_set_null(target, NULL);
        break;
    case STACK_TF_STRING:
        stack_tf_set_text(target, NULL, stack_tf_string(source, NULL),
                          stack_tf_length(source, NULL));
        break;
    case STACK_TF_NUMBER:
        stack_tf_set_json(target, NULL, stack_tf_json(source, NULL));
        break;
    case STACK_TF_BOOL:
        stack_tf_set_bool(target, NULL, stack_tf_bool(source, NULL));
        break;
    default:
        stack_tf_set_empty(target, NULL);
        for (size_t i = 0; i < stack_tf_length(source, NULL); i++)
            rebuild(slot_for(target, source, i), stack_tf_at(source, i));
    }
}

static const char *kind_name(const stack_tf_value *value, const char *name)
{
    static const char *const names[] = {"null", "unknown", "string", "number", "bool",
                                        "list", "set",     "map",    "object", "tuple"};
    return names[stack_tf_kind_of(value, name)];
}

#define EVERY_TYPE                                                                             \
    "object({text = string, number = number, truth = bool, list = list(number),"               \
    " set = set(string), map = map(list(bool)), tuple = tuple([string, number, set(number)])," \
    " objects = set(object({a = string, b = map(string)})), nothing = object({})})"

static void plan_types(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    const stack_tf_value *typed = stack_tf_get(self, "typed");
    journal("plan typed=%s known=%d text=%s list=%s dynamic=%s", kind_name(typed, NULL),
            stack_tf_is_known(typed, NULL), kind_name(typed, "text"), kind_name(typed, "list"),
            kind_name(self, "dynamic"));
}

static void write_types(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    rebuild(stack_tf_edit(self, "rebuilt"), stack_tf_get(self, "typed"));
    stack_tf_set_json(self, "reparsed", stack_tf_json(self, "typed"));
    stack_tf_set_value(self, "copied", stack_tf_get(self, "dynamic"));
}

const stack_tf_resource types_resource = {
    .name = "core_types",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "typed", .type = EVERY_TYPE, .flags = STACK_TF_OPTIONAL},
            {.name = "rebuilt", .type = EVERY_TYPE, .flags = STACK_TF_COMPUTED},
            {.name = "reparsed", .type = EVERY_TYPE, .flags = STACK_TF_COMPUTED},
            {.name = "dynamic", .type = "any", .flags = STACK_TF_OPTIONAL},
            {.name = "copied", .type = "any", .flags = STACK_TF_COMPUTED},
            {.name = "list_of_any", .type = "list(any)", .flags = STACK_TF_OPTIONAL},
            {.name = "holder", .type = "object({inner = any})", .flags = STACK_TF_OPTIONAL},
            {0},
        },
    .plan = plan_types,
    .create = write_types,
    .update = write_types,
};

static void read_echo(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *input = stack_tf_get(self, "input");
    stack_tf_set_string(self, "kind", kind_name(input, NULL));
    stack_tf_set_string(self, "json", stack_tf_json(input, NULL));
    stack_tf_set_value(self, "copy", input);
    stack_tf_set_json(self, "parsed", stack_tf_json(input, NULL));
    stack_tf_set_string(self, "written_label", stack_tf_string(stack_tf_config(call), "label"));
}

const stack_tf_data_source echo_source = {
    .name = "core_echo",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "input", .type = "any", .flags = STACK_TF_OPTIONAL},
            {.name = "label",
             .type = "string",
             .flags = STACK_TF_OPTIONAL,
             .default_json = "\"plain\""},
            {.name = "written_label", .type = "string", .flags = STACK_TF_COMPUTED},
            {.name = "kind", .type = "string", .flags = STACK_TF_COMPUTED},
            {.name = "json", .type = "string", .flags = STACK_TF_COMPUTED},
            {.name = "copy", .type = "any", .flags = STACK_TF_COMPUTED},
            {.name = "parsed", .type = "any", .flags = STACK_TF_COMPUTED},
            {0},
        },
    .read = read_echo,
};

static void read_numbers(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    const stack_tf_value *ints = stack_tf_get(self, "ints");
    const stack_tf_value *doubles = stack_tf_get(self, "doubles");
    for (size_t i = 0; i < stack_tf_length(ints, NULL); i++)
        stack_tf_set_int(stack_tf_append(self, "results"), NULL,
                         stack_tf_int(stack_tf_at(ints, i), NULL));
    for (size_t i = 0; i < stack_tf_length(doubles, NULL); i++)
        stack_tf_set_double(stack_tf_append(self, "results"), NULL,
                            stack_tf_double(stack_tf_at(doubles, i), NULL));
}

const stack_tf_data_source numbers_source = {
    .name = "core_numbers",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "ints", .type = "list(number)", .flags = STACK_TF_OPTIONAL},
            {.name = "doubles", .type = "list(number)", .flags = STACK_TF_OPTIONAL},
            {.name = "results", .type = "list(number)", .flags = STACK_TF_COMPUTED},
            {0},
        },
    .read = read_numbers,
};
