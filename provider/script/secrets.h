/* Keeps the values of sensitive_environment out of errors, logs, plans and the state. */
#ifndef SCRIPT_SECRETS_H
#define SCRIPT_SECRETS_H

#include "util/base/buffer.h"
#include "util/base/text.h"

#include <stack/plugin.h>

/* How much more of stderr secrets_mask needs than it shows. */
size_t secrets_mask_margin(stack_tf_call *call);
/* At most the last `limit` bytes of `output`, as a string with *** for each secret. Never NULL. */
const char *secrets_mask(stack_tf_call *call, const stack__buffer *output, size_t limit);

/* The name of a variable whose value `result` gives away, or NULL. */
const char *secrets_find(stack_tf_call *call, stack__text result);

/* An object whose id holds a secret can be deleted only with that id. So the state gets the id
 * with ##SENSITIVE:NAME## in place of the variable's value, and commands get it whole. */

/* The id to store. Its `data` is NULL if no such text would both hide and restore the secrets. */
stack__text secrets_hide_in_id(stack_tf_call *call, stack__text id);
/* The id for a command. Fails the call if the provider block lacks a variable that it names. */
stack__text secrets_restore_in_id(stack_tf_call *call, stack__text stored);

#endif
