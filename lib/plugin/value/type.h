/* Terraform's types. They never change once built, and live in an arena or in static storage. */
#ifndef STACK_PLUGIN_VALUE_TYPE_H
#define STACK_PLUGIN_VALUE_TYPE_H

#include "util/base/json.h"

#include <stack/plugin.h>

/* The kind of the type "any". */
#define STACK__TYPE_ANY STACK_TF_NULL

enum {
    /* For types and values. Twice this, as type JSON, must fit STACK__JSON_MAX_DEPTH. */
    STACK__TYPE_MAX_DEPTH = 100
};

typedef struct stack__type stack__type;

typedef struct stack__type_field {
    const char *name; /* NULL in a tuple. */
    size_t length;
    const stack__type *type;
    const stack_tf_value *fallback; /* The declared default, or NULL. */
    size_t position;                /* Where it stood before sorting. */
} stack__type_field;

struct stack__type {
    stack_tf_kind kind;
    bool declared; /* The author wrote this object type, so a name that it lacks is a mistake. */
    const stack__type *element;
    stack__type_field *members; /* An object's are sorted by name. */
    size_t count;
};

/* "any", "string", "number" or "bool". */
const stack__type *stack__type_simple(stack_tf_kind kind);
/* The type of an object or tuple that an author builds inside "any". It has the element "any" in
 * place of members, until stack__value_fix_type gives the value a type that Terraform knows. */
const stack__type *stack__type_growing(stack_tf_kind kind);
bool stack__type_is_growing(const stack__type *type);
/* These return NULL when memory runs out; the first also for a NULL element. */
const stack__type *stack__type_collection(stack__arena *arena, stack_tf_kind kind,
                                          const stack__type *element);
stack__type *stack__type_with_members(stack__arena *arena, stack_tf_kind kind, size_t count);

/* Of members with one name the last stays; returns false if there were any such. */
bool stack__type_sort_members(stack__type *object);
const stack__type_field *stack__type_member(const stack__type *object, const char *name,
                                            size_t length);

bool stack__type_contains_any(const stack__type *type);
bool stack__kind_is_primitive(stack_tf_kind kind);
bool stack__kind_is_sequence(stack_tf_kind kind); /* List, set or tuple. */
bool stack__kind_is_keyed(stack_tf_kind kind);    /* Map or object. */
/* As in Terraform's notation. */
const char *stack__kind_name(stack_tf_kind kind);

/* From Terraform's notation, from its JSON form, and from a plain JSON value. NULL if malformed,
 * nested more than `depth_left` deep, or out of memory. */
const stack__type *stack__type_parse(stack__arena *arena, const char *text);
const stack__type *stack__type_from_json(stack__arena *arena, stack__json json, int depth_left);
const stack__type *stack__type_infer(stack__arena *arena, stack__json json, int depth_left);

bool stack__type_write_json(stack__buffer *out, const stack__type *type);

#endif
