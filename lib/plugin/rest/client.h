/* The provider's settings, and the requests that are sent with them. */
#ifndef STACK_PLUGIN_REST_CLIENT_H
#define STACK_PLUGIN_REST_CLIENT_H

#include "plugin/engine/call.h"
#include "plugin/model/driver.h"

/* ---- settings.c ---- */

/* Adds the usual settings to `model->declared.attributes`. */
void stack__rest_add_settings(stack__model *model);
/* Reports the mistakes in the API's declaration, and in settings that bear a usual name. */
void stack__rest_check_settings(stack__model *model);

/* ---- client.c ---- */

void *stack__rest_connect(stack_tf_call *call, const stack_tf_value *config);
void stack__rest_disconnect(void *client);

/* ---- send.c ---- */

/* Gets `link`, a URL that may be relative to that of `from`. Another origin is an error. */
const stack_rest_reply *stack__rest_follow(stack_tf_call *call, const stack_rest_reply *from,
                                           const char *link);
/* The escaped path of `link` under the provider's `url`, from its "/" on and with no query. It
 * may be relative to the URL of `from`. NULL, with no error, for one that leads elsewhere. */
const char *stack__rest_path_of_link(stack_tf_call *call, const stack_rest_reply *from,
                                     const char *link);
/* The values of all headers of that name, with commas between them; or NULL. */
const char *stack__rest_joined_header(stack_tf_call *call, const stack_rest_reply *reply,
                                      const char *name);
/* Fails the call with "METHOD URL answered STATUS", and what the body of an error says. `advice`
 * is one or more sentences that follow. */
void stack__rest_reject(stack_tf_call *call, const stack_rest_reply *reply, const char *summary,
                        const char *advice);

#endif
