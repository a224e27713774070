/* What the files that build the model share. */
#ifndef STACK_PLUGIN_MODEL_DECLARATIONS_H
#define STACK_PLUGIN_MODEL_DECLARATIONS_H

#include "plugin/model/model.h"
#include "plugin/rules/rules.h"

enum {
    STACK__MAX_NESTING = 16 /* Of attributes and blocks. */
};

/* How many stand before the first that has no name; 0 for NULL. */
static inline size_t stack__attributes_count(const stack_tf_attribute *attributes)
{
    size_t count = 0;
    while (attributes && attributes[count].name)
        count++;
    return count;
}

void stack__model_error(stack__model *model, const char *path, const char *format, ...)
    STACK__PRINTF(3, 4);

/* Lower-case letters, digits and underscores. */
bool stack__model_is_valid_name(const char *name);

/* Where an attribute stands. */
typedef struct stack__model_site {
    stack__model *model;
    stack__entity_kind owner;
    const char *path;
    int depth;          /* 0 for an entity's root. */
    unsigned inherited; /* Flags that it takes from its parent. */
    bool in_attribute, in_set, in_computed;
    bool in_element;       /* Its object is an element of a list or set. */
    bool needs_fixed_type; /* Terraform cannot hold "any" here. */
    bool identity_may_change;
} stack__model_site;

/* Passes the rules' objections on as mistakes at the site, which must outlast the result. */
stack__declaration_checker stack__model_checker_at(const stack__model_site *site);

/* Fills in the rest from attribute->declared. The type stays NULL if it cannot be had. */
void stack__attribute_build(stack__model_site site, stack__attribute *attribute);
/* Reports the mistakes in an attribute's flags and options, given its type. */
void stack__attribute_check(stack__model_site site, const stack__attribute *attribute);
/* Reports relations among the children that no configuration could keep, or break. */
void stack__relations_check_declared(stack__model_site site, const stack__attribute *parent,
                                     const stack__relation *relations);
/* Only the provider sets it. */
bool stack__attribute_is_read_only(stack__model_site site, const stack__attribute *attribute);

#endif
