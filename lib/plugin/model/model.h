/* A provider's declarations, checked and copied into the form that the engine uses. */
#ifndef STACK_PLUGIN_MODEL_MODEL_H
#define STACK_PLUGIN_MODEL_MODEL_H

#include "plugin/value/value.h"

/* A flag of the model's own, on the direct children of a GROUP block. */
#define STACK__IN_GROUP 0x80000000U

typedef struct stack__attribute {
    /* Its flags include those that follow from others, such as COMPUTED from a default. */
    stack_tf_attribute declared;
    const stack__type *type;
    const stack_tf_value *fallback;
    const struct stack__rules *rules; /* NULL if it has none. */
    /* With nested attributes: the type of one nested object, and one child for each member. */
    const stack__type *object;
    struct stack__attribute *children;
    size_t count;
} stack__attribute;

typedef enum stack__entity_kind {
    STACK__RESOURCE,
    STACK__DATA_SOURCE,
    STACK__EPHEMERAL,
    STACK__FUNCTION,
    STACK__ACTION,
    STACK__LIST,
    STACK__PROVIDER,
    STACK__META
} stack__entity_kind;

enum {
    STACK__NAMED_KINDS = STACK__LIST + 1
};

/* Anything that has a schema. */
typedef struct stack__entity {
    stack__entity_kind kind;
    const char *name;
    /* The whole block as one object; for a function, its parameters. */
    stack__attribute root;
    union {
        stack_tf_resource resource;
        stack_tf_data_source data_source;
        stack_tf_ephemeral ephemeral;
        stack_tf_function function;
        stack_tf_action action;
        stack_tf_list list;
    };
    const stack__type *identity;        /* A resource's, or NULL. */
    const stack__type *result;          /* A function's. */
    const struct stack__entity *listed; /* A list's resource. */
    const void *context;
    const struct stack__rest_model *rest; /* What the driver made of a resource's `rest`. */
} stack__entity;

typedef struct stack__model {
    stack__scope scope;
    stack_tf_provider declared;
    const char *type_name; /* The last part of the address. */
    stack__entity provider, meta;
    stack__entity *entities[STACK__NAMED_KINDS];
    size_t counts[STACK__NAMED_KINDS];
    stack__buffer mistakes; /* One line for each. */
} stack__model;

/* False if there are mistakes, or memory ran out. Free the model either way. */
bool stack__model_build(stack__model *model, const stack_tf_provider *provider);
void stack__model_free(stack__model *model);

const stack__entity *stack__model_find(const stack__model *model, stack__entity_kind kind,
                                       const char *name);
/* "resource", "data source" and so on. */
const char *stack__entity_kind_name(stack__entity_kind kind);
/* A function's parameter, in declared order. */
const stack__attribute *stack__entity_parameter(const stack__entity *function, size_t position);

/* Appends the schemas as `terraform providers schema -json` would show them. */
bool stack__model_write_json(stack__buffer *out, const stack__model *model);

/* The nested attribute of that name, or NULL. */
static inline const stack__attribute *stack__attribute_child(const stack__attribute *parent,
                                                             const char *name, size_t length)
{
    const stack__type_field *member =
        parent->object ? stack__type_member(parent->object, name, length) : NULL;
    return member ? &parent->children[member - parent->object->members] : NULL;
}

static inline bool stack__attribute_has_flag(const stack__attribute *attribute, unsigned flags)
{
    return (attribute->declared.flags & flags) != 0;
}

#endif
