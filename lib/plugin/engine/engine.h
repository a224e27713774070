/* Terraform's operations, apart from the wire. Each takes a call whose entity and inputs are set,
 * and leaves its result in `self`, or diagnostics. A NULL `self` is a null result. */
#ifndef STACK_PLUGIN_ENGINE_ENGINE_H
#define STACK_PLUGIN_ENGINE_ENGINE_H

#include "plugin/engine/call.h"

/* From `config`. */
void stack__validate(stack_tf_call *call);
void stack__configure(stack_tf_call *call);
void stack__read_data_source(stack_tf_call *call);
void stack__open_ephemeral(stack_tf_call *call);
void stack__call_function(stack_tf_call *call);
/* The position of the argument that holds `value`, or -1. */
int64_t stack__argument_position(const stack_tf_call *call, const stack_tf_value *value);

void stack__renew_ephemeral(stack_tf_call *call);
void stack__close_ephemeral(stack_tf_call *call);

/* From `prior`; a plan also from `config`, and an apply from the plan in `self` as well. */
void stack__read_resource(stack_tf_call *call);
void stack__plan_resource(stack_tf_call *call);
void stack__apply_resource(stack_tf_call *call);
/* From `import_id` or `identity`. */
void stack__import_resource(stack_tf_call *call);

/* From stored JSON, `prior_version` and `prior_type`. The last leaves its result in `identity`. */
void stack__upgrade_resource(stack_tf_call *call, const char *json, size_t length);
void stack__move_resource(stack_tf_call *call, const char *json, size_t length);
void stack__upgrade_identity(stack_tf_call *call, const char *json, size_t length);

/* ---- Shared by the operations ---- */

/* Whether the provider has a wholly known configuration. */
bool stack__provider_is_ready(const stack_tf_call *call);
/* Defers the call, and returns true, if the provider is not ready and Terraform allows it. */
bool stack__defer_for_provider(stack_tf_call *call);
/* If the provider is not ready: defers the call or fails it, and returns false. */
bool stack__require_provider(stack_tf_call *call);

/* Sets `identity` from `self`. A part that differs from the identity before is a fault. */
void stack__derive_identity(stack_tf_call *call);

/* Adds a replacement for each REPLACE attribute that differs between `prior` and `self`. */
void stack__find_replacements(stack_tf_call *call);

#endif
