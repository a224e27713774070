/* Values as msgpack, for the protocol, and as JSON, for the state and for authors.
 * A reader fills in a value whose type is set. False means a misfit, or no memory. */
#ifndef STACK_PLUGIN_VALUE_CODEC_H
#define STACK_PLUGIN_VALUE_CODEC_H

#include "plugin/value/value.h"

/* Takes `bytes` over: it changes them, and the value's text lives in them. */
bool stack__value_from_msgpack(stack_tf_value *value, uint8_t *bytes, size_t length);
/* A lack of memory fails the value's arena. */
size_t stack__value_msgpack_size(const stack_tf_value *value);
bool stack__value_append_msgpack(stack__buffer *out, const stack_tf_value *value);
/* The bytes belong to the value's scope; NULL when memory runs out. */
uint8_t *stack__value_to_msgpack(const stack_tf_value *value, size_t *length);

typedef enum stack__json_dialect {
    /* A value of type "any" takes the type that its JSON suggests. */
    STACK__JSON_PLAIN,
    /* Terraform's state: "any" is {"value":V,"type":T}, primitives convert as Terraform converts
     * them, and a missing attribute takes its default. */
    STACK__JSON_STORED,
    /* An API's: as PLAIN, but primitives convert. After a misfit the reader goes on with the next
     * member of an object, and leaves unknown the member that does not fit. */
    STACK__JSON_REPLY
} stack__json_dialect;

bool stack__value_from_json(stack_tf_value *value, stack__json json, stack__json_dialect dialect);
/* Plain JSON. An unknown or infinite value is a misfit. */
bool stack__value_to_json(stack__buffer *out, const stack_tf_value *value);

#endif
