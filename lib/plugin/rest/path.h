/* Paths with {attribute} placeholders. */
#ifndef STACK_PLUGIN_REST_PATH_H
#define STACK_PLUGIN_REST_PATH_H

#include "plugin/engine/call.h"

/* What is wrong with a path, in words that follow it; NULL if nothing is. */
const char *stack__rest_path_flaw(const char *path);

/* Steps through the placeholders of a path that has no flaw; false at the end. */
bool stack__rest_next_placeholder(const char **path, stack__text *name);
bool stack__rest_has_placeholder(const char *path, const char *name);

/* The text of a known string, number or bool; NULL data for anything else. */
stack__text stack__rest_text_of(const stack_tf_value *value);

/* The path with its placeholders filled from `values`; NULL after an error. */
const char *stack__rest_fill_path(stack_tf_call *call, const char *path,
                                  const stack_tf_value *values);

#endif
