/* The same members in every nesting mode. */
#include "core.h"

static const stack_tf_attribute tag[] = {
    {.name = "name", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "weight", .type = "number", .flags = STACK_TF_OPTIONAL, .default_json = "5"},
    {.name = "id", .type = "string", .flags = COMPUTED_KEEP},
    {0},
};

static const stack_tf_attribute members[] = {
    {.name = "secret", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_WRITE_ONLY},
    {.name = "name", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "size", .type = "number", .flags = STACK_TF_OPTIONAL, .default_json = "1"},
    {.name = "zone", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_REPLACE},
    {.name = "alias", .type = "string", .flags = OPTIONAL_COMPUTED | STACK_TF_KEEP},
    {.name = "id", .type = "string", .flags = COMPUTED_KEEP},
    {.name = "sized", .type = "string", .flags = STACK_TF_COMPUTED, .follows = "size"},
    {.name = "touched", .type = "string", .flags = STACK_TF_COMPUTED},
    {.name = "tags", .type = "set(object)", .flags = STACK_TF_OPTIONAL, .attributes = tag},
    {0},
};

static void apply(stack_tf_call *call, stack_tf_value *self)
{
    stamp_unknowns(call, self);
    journal("%s", stack_tf_json(self, NULL));
}

#define NESTED(text, kind, how, inner)                                        \
    {                                                                         \
        .name = (text), .type = (kind), .flags = (how), .attributes = (inner) \
    }

#define IN_EVERY_MODE(inner, inner_of_sets)                                          \
    (const stack_tf_attribute[])                                                     \
    {                                                                                \
        {.name = "note", .type = "string", .flags = STACK_TF_OPTIONAL},              \
            NESTED("single", "object", STACK_TF_OPTIONAL, inner),                    \
            NESTED("list", "list(object)", STACK_TF_OPTIONAL, inner),                \
            NESTED("set", "set(object)", STACK_TF_OPTIONAL, inner_of_sets),          \
            NESTED("map", "map(object)", STACK_TF_OPTIONAL, inner),                  \
            NESTED("single_block", "object", STACK_TF_BLOCK, inner),                 \
            NESTED("group_block", "object", STACK_TF_BLOCK | STACK_TF_GROUP, inner), \
            NESTED("list_block", "list(object)", STACK_TF_BLOCK, inner),             \
            NESTED("set_block", "set(object)", STACK_TF_BLOCK, inner_of_sets),       \
            NESTED("map_block", "map(object)", STACK_TF_BLOCK, inner), {0},          \
    }

const stack_tf_resource nested_resource = {
    .name = "core_nested",
    /* Terraform allows nothing write-only in a set. */
    .attributes = IN_EVERY_MODE(members, members + 1),
    .create = apply,
    .update = apply,
};

/* Has nothing that replaces it, so unknown collections go through an update. */
const stack_tf_resource tagged_resource = {
    .name = "core_tagged",
    .attributes = IN_EVERY_MODE(tag, tag),
    .create = apply,
    .update = apply,
};

static const stack_tf_attribute port[] = {
    {.name = "number", .type = "number", .flags = STACK_TF_REQUIRED},
    {.name = "protocol", .type = "string", .flags = STACK_TF_OPTIONAL, .default_json = "\"tcp\""},
    {0},
};

static const stack_tf_attribute login[] = {
    {.name = "password", .type = "string", .flags = STACK_TF_REQUIRED},
    {.name = "extra", .type = "any", .flags = STACK_TF_OPTIONAL},
    {0},
};

static const stack_tf_attribute layer[] = {
    {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED},
    {.name = "hint", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE},
    {.name = "tag",
     .type = "list(object)",
     .flags = STACK_TF_BLOCK,
     .attributes = tag,
     .min_items = 1},
    NESTED("port", "set(object)", STACK_TF_BLOCK, port),
    {0},
};

static void apply_layered(stack_tf_call *call, stack_tf_value *self)
{
    if (stack_tf_kind_of(self, "chosen") == STACK_TF_UNKNOWN)
        stack_tf_set_json(self, "chosen", "[{\"number\": 22, \"protocol\": \"udp\"}]");
    stack_tf_set_json(self, "status", "{\"name\": \"up\"}");
    apply(call, self);
}

/* Blocks in blocks, and flags on nested attributes as a whole. */
const stack_tf_resource layered_resource = {
    .name = "core_layered",
    .attributes =
        (const stack_tf_attribute[]){
            NESTED("layer", "set(object)", STACK_TF_BLOCK, layer),
            NESTED("ports", "set(object)", STACK_TF_OPTIONAL, port),
            NESTED("chosen", "list(object)", OPTIONAL_COMPUTED, port),
            NESTED("status", "object", STACK_TF_COMPUTED, tag),
            NESTED("pinned", "list(object)", STACK_TF_OPTIONAL | STACK_TF_REPLACE, tag),
            NESTED("login", "object", STACK_TF_OPTIONAL | STACK_TF_WRITE_ONLY, login),
            NESTED("logins", "list(object)", STACK_TF_OPTIONAL, login),
            {0},
        },
    .create = apply_layered,
    .update = apply_layered,
};
