/* The provider's settings that come from environment variables. */
#ifndef STACK_PLUGIN_ENGINE_VALIDATION_ENVIRONMENT_H
#define STACK_PLUGIN_ENGINE_VALIDATION_ENVIRONMENT_H

#include "plugin/engine/validation/findings.h"

bool stack__settings_use_environment(const stack__entity *entity);

/* Fills in the settings that `self`, a known object, leaves null. Unless `is_final`, one whose
 * variables are unset becomes unknown: `terraform validate` must work without credentials. */
void stack__settings_apply_environment(stack__findings *findings);

#endif
