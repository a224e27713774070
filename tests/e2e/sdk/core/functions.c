#include "core.h"

#include <string.h>

static void join(stack_tf_call *call, stack_tf_value *self)
{
    const char *separator = stack_tf_string(stack_tf_config(call), "separator"), *text = "";
    const stack_tf_value *words = stack_tf_get(stack_tf_config(call), "words");
    for (size_t i = 0; i < stack_tf_length(words, NULL); i++) {
        const stack_tf_value *word = stack_tf_at(words, i);
        if (is(word, NULL, ""))
            stack_tf_error(call, word, "Empty word", "Leave it out.");
        else
            text = stack_tf_format(call, "%s%s%s", text, i && separator ? separator : "",
                                   stack_tf_string(word, NULL));
    }
    stack_tf_set_string(self, NULL, text);
}

const stack_tf_function join_function = {
    .name = "join",
    .summary = "Joins words",
    .description = "Puts `separator` between them.",
    .parameters =
        (const stack_tf_attribute[]){
            {.name = "separator", .type = "string", .flags = STACK_TF_OPTIONAL},
            {.name = "words", .type = "string", .flags = STACK_TF_VARIADIC},
            {0},
        },
    .result = &(const stack_tf_attribute){.type = "string"},
    .run = join,
};

static void divide(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *arguments = stack_tf_config(call);
    int64_t top = stack_tf_int(arguments, "top"), bottom = stack_tf_int(arguments, "bottom");
    if (bottom == 0)
        stack_tf_error(call, stack_tf_get(arguments, "bottom"), "Division by zero", "Use another.");
    else
        stack_tf_set_int(self, NULL, top / bottom);
}

const stack_tf_function divide_function = {
    .name = "divide",
    .parameters =
        (const stack_tf_attribute[]){
            {.name = "top", .type = "number"},
            {.name = "bottom", .type = "number"},
            {0},
        },
    .result = &(const stack_tf_attribute){.type = "number"},
    .run = divide,
    .deprecated = "Use the / operator.",
};

static void same(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *values = stack_tf_get(stack_tf_config(call), "values");
    stack_tf_set_bool(self, NULL, stack_tf_equal(stack_tf_at(values, 0), stack_tf_at(values, 1)));
}

const stack_tf_function same_function = {
    .name = "same",
    .parameters =
        (const stack_tf_attribute[]){
            {.name = "values", .type = "any", .flags = STACK_TF_OPTIONAL | STACK_TF_VARIADIC},
            {0},
        },
    .result = &(const stack_tf_attribute){.type = "bool"},
    .run = same,
};

static void run_rebuild(stack_tf_call *call, stack_tf_value *self)
{
    rebuild(self, stack_tf_get(stack_tf_config(call), "value"));
}

const stack_tf_function rebuild_function = {
    .name = "rebuild",
    .parameters =
        (const stack_tf_attribute[]){
            {.name = "value", .type = "any", .flags = STACK_TF_OPTIONAL},
            {0},
        },
    .result = &(const stack_tf_attribute){.type = "any"},
    .run = run_rebuild,
};

static void split(stack_tf_call *call, stack_tf_value *self)
{
    const char *text = stack_tf_string(stack_tf_config(call), "text");
    size_t length = strcspn(text, "=");
    stack_tf_set_text(self, "key", text, length);
    stack_tf_set_string(self, "value", text[length] ? text + length + 1 : NULL);
}

static const stack_tf_attribute halves[] = {
    {.name = "key", .type = "string", .flags = STACK_TF_COMPUTED},
    {.name = "value", .type = "string", .flags = STACK_TF_COMPUTED},
    {0},
};

const stack_tf_function split_function = {
    .name = "split",
    .parameters = (const stack_tf_attribute[]){{.name = "text", .type = "string"}, {0}},
    .result = &(const stack_tf_attribute){.type = "object", .attributes = halves},
    .run = split,
};

static void leave_unknown(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    stack_tf_set_unknown(self, NULL);
}

const stack_tf_function forgetful_function = {
    .name = "forgetful",
    .result = &(const stack_tf_attribute){.type = "string"},
    .run = leave_unknown,
};
