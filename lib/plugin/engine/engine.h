/* Terraform's operations, apart from the wire. Each takes a call whose entity and inputs are set,
 * and leaves its result in `self`, or diagnostics. A NULL `self` is a null result. */
#ifndef STACK_PLUGIN_ENGINE_ENGINE_H
#define STACK_PLUGIN_ENGINE_ENGINE_H

#include "plugin/engine/call.h"

/* From `config`. */
void stack__engine_validate(stack_tf_call *call);
void stack__engine_configure(stack_tf_call *call);
void stack__engine_read_data_source(stack_tf_call *call);
void stack__ephemeral_open(stack_tf_call *call);
void stack__function_call(stack_tf_call *call);
/* The position of the argument that holds `value`, or -1. */
int64_t stack__function_argument_position(const stack_tf_call *call, const stack_tf_value *value);

void stack__ephemeral_renew(stack_tf_call *call);
void stack__ephemeral_close(stack_tf_call *call);

/* From `prior`; a plan also from `config`, and an apply from the plan in `self` as well. */
void stack__resource_read(stack_tf_call *call);
void stack__resource_plan(stack_tf_call *call);
void stack__resource_apply(stack_tf_call *call);
/* From `import_id` or `identity`. */
void stack__resource_import(stack_tf_call *call);

/* From stored JSON, `prior_version` and `prior_type`. The last leaves its result in `identity`. */
void stack__resource_upgrade(stack_tf_call *call, const char *json, size_t length);
void stack__resource_move(stack_tf_call *call, const char *json, size_t length);
void stack__identity_upgrade(stack_tf_call *call, const char *json, size_t length);

/* ---- Shared by the operations ---- */

/* Whether the provider has a wholly known configuration. */
bool stack__provider_is_ready(const stack_tf_call *call);
/* Defers the call, and returns true, if the provider is not ready and Terraform allows it. */
bool stack__provider_defer(stack_tf_call *call);
/* If the provider is not ready: defers the call or fails it, and returns false. */
bool stack__provider_require(stack_tf_call *call);

/* Sets `identity` from `self`. A part that differs from the identity before is an error. */
void stack__identity_derive(stack_tf_call *call);

/* Adds a replacement for each REPLACE attribute that differs between `prior` and `self`. */
void stack__plan_find_replacements(stack_tf_call *call);

#endif
