/* Rules on which of an object's attributes may be set together. */
#ifndef STACK_PLUGIN_RULES_RELATION_H
#define STACK_PLUGIN_RULES_RELATION_H

#include "plugin/value/value.h"

/* Hears of the mistakes in one attribute's declaration, and owns what is built from it. */
typedef struct stack__declaration_checker {
    stack__scope *scope;
    void (*mistake)(const void *context, const char *text);
    const void *context;
} stack__declaration_checker;

void stack__declaration_error(const stack__declaration_checker *checker, const char *format, ...)
    STACK__PRINTF(2, 3);

typedef enum stack__relation_kind {
    STACK__RELATION_CONFLICT,    /* Of two members. */
    STACK__RELATION_REQUIREMENT, /* The first of two members needs the second. */
    STACK__RELATION_EXACTLY_ONE,
    STACK__RELATION_AT_LEAST_ONE
} stack__relation_kind;

typedef struct stack__relation {
    struct stack__relation *next;
    stack__relation_kind kind;
    size_t count;
    /* Indexes of the object's members; but for a requirement, in the order of their declaration. */
    size_t members[];
} stack__relation;

/* The member of stack_tf_attribute that declares it, such as "conflicts_with". */
const char *stack__relation_name(stack__relation_kind kind);
bool stack__relations_are_declared(const stack_tf_attribute *declared);

/* Appends what the member at `index` declares, except what is in the list already. */
void stack__relations_add(stack__relation **list, const stack__declaration_checker *checker,
                          const stack__type *object, size_t index,
                          const stack_tf_attribute *declared);

bool stack__relation_has(const stack__relation *relation, size_t index);
/* Whether two different members cannot both be set. */
bool stack__relations_exclude(const stack__relation *list, size_t a, size_t b);

#endif
