/* The configuration that Terraform writes for an object under -generate-config-out. */
#ifndef STACK_PLUGIN_ENGINE_GENERATE_H
#define STACK_PLUGIN_ENGINE_GENERATE_H

#include "plugin/engine/call.h"

/* From the state in `prior`, which becomes a configuration in `self`. */
void stack__resource_generate_config(stack_tf_call *call);

#endif
