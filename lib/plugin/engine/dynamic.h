/* What Terraform's decoder demands of a value whose type holds "any". It panics if the elements of
 * a collection differ in type, and rejects an object with a name that is not in NFC. Either would
 * lose the whole reply. Values of other types are not looked at. */
#ifndef STACK_PLUGIN_ENGINE_DYNAMIC_H
#define STACK_PLUGIN_ENGINE_DYNAMIC_H

#include "plugin/engine/call.h"

/* Both leave a `self` that Terraform can decode. What cannot be mended becomes null, with an error.
 * The first is for a `self` that no handler has touched, and blames the configuration. */
void stack__dynamic_conform_config(stack_tf_call *call);
/* Blames the provider's author. Keys may be out of order afterwards, so no handler may follow. */
void stack__dynamic_conform_result(stack_tf_call *call);

#endif
