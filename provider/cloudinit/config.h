/* A cloudinit_config value: what it asks for, its checks, and its rendering. */
#ifndef CLOUDINIT_CONFIG_H
#define CLOUDINIT_CONFIG_H

#include "document.h"

#include <stack/plugin.h>

#define DEFAULT_BOUNDARY "MIMEBOUNDARY"
#define DEFAULT_CONTENT_TYPE "text/plain"

/* config.c */

stack__text config_text(const stack_tf_value *value, const char *name);
/* `gzip` or `base64_encode`, which are on unless set to false. */
bool config_switch(const stack_tf_value *config, const char *name);
/* Reads known values, with the parts in their order. False once the call has failed. */
bool config_document(struct document *document, stack_tf_call *call, const stack_tf_value *config);

/* render.c */

/* Sets `rendered` and `id`. */
void config_render(stack_tf_call *call, stack_tf_value *self);
/* Enforces `max_size`, if all that it depends on is known. */
void config_check_size(stack_tf_call *call, const stack_tf_value *config);

/* validate.c */

void config_validate(stack_tf_call *call, const stack_tf_value *config);

/* plan.c */

void config_plan(stack_tf_call *call, stack_tf_value *self);

#endif
