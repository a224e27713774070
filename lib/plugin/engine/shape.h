/* Walking an object beside its schema, and the small repairs that every result needs. */
#ifndef STACK_PLUGIN_ENGINE_SHAPE_H
#define STACK_PLUGIN_ENGINE_SHAPE_H

#include "plugin/engine/call.h"

/* The objects that an attribute's value nests, of which some may be null or unknown: the value
 * itself, or its elements. There are none without nested attributes. */
size_t stack__nested_count(const stack__attribute *attribute, const stack_tf_value *value);
stack_tf_value *stack__nested_at(const stack__attribute *attribute, stack_tf_value *value,
                                 size_t index);
/* The object in `other` with the key or position of `object`, or NULL. */
const stack_tf_value *stack__nested_counterpart(const stack__attribute *attribute,
                                                const stack_tf_value *other,
                                                const stack_tf_value *object);
/* An object's member; NULL if the object is NULL, null or unknown. */
stack_tf_value *stack__shape_member(const stack_tf_value *object, size_t index);

typedef void stack__shape_visitor(stack_tf_call *call, const stack__attribute *attribute,
                                  stack_tf_value *value);
/* Visits each attribute under `value`, parents first. */
void stack__shape_visit(stack_tf_call *call, const stack__attribute *attribute,
                        stack_tf_value *value, stack__shape_visitor *visit);

void stack__shape_apply_defaults(stack_tf_call *call, const stack__attribute *root,
                                 stack_tf_value *object);

/* Makes `self` a copy of the configuration with its defaults. False if the call has failed. */
bool stack__shape_start_from_config(stack_tf_call *call);

/* Makes `self` acceptable to Terraform: no write-only values, and no null where blocks go. */
void stack__shape_normalize(stack_tf_call *call);
/* Normalizes `self` and makes it decodable. What is unknown becomes null, which is an error unless
 * the call has failed. */
void stack__shape_finish(stack_tf_call *call);

/* The attribute of which `value`, a part of `self`, is the value or one nested object; NULL for any
 * other part. */
const stack__attribute *stack__shape_attribute_of(const stack_tf_call *call,
                                                  const stack_tf_value *value);
/* Whether the attribute is the entity's import attribute, or part of an identity. */
bool stack__shape_names_object(const stack__entity *entity, const stack__attribute *attribute);

#endif
