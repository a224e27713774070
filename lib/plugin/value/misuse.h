/* Telling a value's scope that a public accessor was misused. */
#ifndef STACK_PLUGIN_VALUE_MISUSE_H
#define STACK_PLUGIN_VALUE_MISUSE_H

#include "plugin/value/value.h"

/* The text completes "The value at PATH ...". */
void stack__value_misuse(const stack_tf_value *at, const char *format, ...) STACK__PRINTF(2, 3);
void stack__misuse_wrong_type(const stack_tf_value *at, const char *wanted);
void stack__misuse_no_attribute(const stack_tf_value *at, const char *name);

/* Reports why a builder or codec failed in the scope of `value`. */
void stack__misuse_misfit(const stack_tf_value *value);

#endif
