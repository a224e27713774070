/* A resource's `rest`, checked and in the form that its steps use. */
#ifndef STACK_PLUGIN_REST_DECLARED_MODEL_H
#define STACK_PLUGIN_REST_DECLARED_MODEL_H

#include "plugin/engine/call.h"
#include "plugin/model/driver.h"

typedef struct stack__rest_step {
    const char *method; /* NULL if the step is not declared. */
    const char *path;
} stack__rest_step;

/* An attribute as the API knows it. */
typedef struct stack__rest_field {
    const stack__attribute *attribute;
    const char *wire_name;
    bool is_sent, is_read;
    bool is_in_path;                    /* So a reply need not repeat it. */
    struct stack__rest_field *children; /* One for each of the attribute's. */
} stack__rest_field;

typedef struct stack__rest_model {
    const stack_rest_resource *declared;
    const stack__entity *resource;
    stack__rest_step create, read, update, destroy;
    stack_rest_gone gone;
    stack__rest_field root;
} stack__rest_model;

/* Sets `resource->rest`, and reports its mistakes. */
void stack__rest_model_build(stack__model *model, stack__entity *resource);
/* After that, for a list whose `find` is the declared one. */
void stack__rest_check_filters(stack__model *model, const stack__entity *list);

/* That of the resource that the call's entity is named after; NULL after an error. */
const stack__rest_model *stack__rest_model_of(stack_tf_call *call);

/* The child with that attribute's name, or NULL. */
stack__rest_field *stack__rest_field_find(const stack__rest_field *parent, stack__text name);

#endif
