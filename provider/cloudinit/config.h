/* A cloudinit_config value: what it asks for, its checks, and its rendering. */
#ifndef CLOUDINIT_CONFIG_H
#define CLOUDINIT_CONFIG_H

#include "document.h"

#include <stack/plugin.h>

#define DEFAULT_BOUNDARY "MIMEBOUNDARY"
#define DEFAULT_CONTENT_TYPE "text/plain"

/* config.c */

/* `gzip` or `base64_encode`, which are on unless set to false. */
bool config_switch(const stack_tf_value *config, const char *name);
/* The `transfer_encoding` of a part or of the provider block. */
enum encoding config_encoding(const stack_tf_value *block);
/* Whether `max_size` is set, and all that the size depends on is known. */
bool config_has_size(const stack_tf_value *config);
/* Reads the parts in their order, with base64 only where a part asks for it. Unknown values read
 * as unset ones. False once the call has failed. */
bool config_document(struct document *document, stack_tf_call *call, const stack_tf_value *config);

/* render.c */

/* Set `rendered` and `id`: for a new resource or the ephemeral form, and for the data source. */
stack_tf_handler config_render_new, config_read;
/* Enforce `max_size`: on user data of that size, and on the document as it would be rendered. */
bool config_fits(stack_tf_call *call, const stack_tf_value *config, size_t size);
void config_check_size(stack_tf_call *call, const stack_tf_value *config,
                       const struct document *document);

/* stored.c */

/* The size of a resource's stored user data, as `max_size` counts it. */
size_t config_stored_size(const stack_tf_value *state);
/* As config_document, with the encodings that the stored `rendered` has. */
bool config_stored_document(struct document *document, stack_tf_call *call,
                            const stack_tf_value *state);

/* validate.c */

void config_validate(stack_tf_call *call, const stack_tf_value *config);

/* plan.c */

void config_plan(stack_tf_call *call, stack_tf_value *self);

#endif
