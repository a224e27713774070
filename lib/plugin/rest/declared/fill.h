/* From the JSON of a reply to a resource's attributes. */
#ifndef STACK_PLUGIN_REST_DECLARED_FILL_H
#define STACK_PLUGIN_REST_DECLARED_FILL_H

#include "plugin/rest/declared/model.h"

/* Absent if the body is not JSON. */
stack__json stack__rest_parse(const stack_rest_reply *reply);
/* The field with dots between its keys; for NULL, `json` itself. */
stack__json stack__rest_pick(stack_tf_call *call, stack__json json, const char *field);
/* The text of a string, number or bool; NULL for anything else. */
const char *stack__rest_json_text(stack_tf_call *call, stack__json json);

/* Whether `json` holds any attribute, as `{"ok": false}` does not. */
bool stack__rest_shows_object(const stack__rest_model *rest, stack__json json);

/* Sets one top-level attribute if `json` has it. */
void stack__rest_fill_one(stack_tf_call *call, const stack__rest_field *field,
                          stack_tf_value *object, stack__json json);
/* Sets the attributes that `json` has, and leaves the others. */
void stack__rest_fill_given(stack_tf_call *call, const stack__rest_model *rest,
                            stack_tf_value *object, stack__json json);
/* As that, but what `json` lacks is unset, unless only Terraform knows it. */
void stack__rest_fill_whole(stack_tf_call *call, const stack__rest_model *rest,
                            stack_tf_value *object, stack__json json);

#endif
