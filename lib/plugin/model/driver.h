/* How libstack-plugin-rest takes part. The SDK reaches it only through the provider's declaration,
 * so other providers link none of it. */
#ifndef STACK_PLUGIN_MODEL_DRIVER_H
#define STACK_PLUGIN_MODEL_DRIVER_H

#include "plugin/model/model.h"

#include <stack/rest.h>

struct stack_rest_hooks {
    /* Before the model is built: adds settings, handlers and entities to `model->declared`. */
    void (*expand)(stack__model *model);
    /* After it was built with no mistake: reports those in the REST declarations. */
    void (*check)(stack__model *model);
    /* Before `configure`: the client that all calls share, or NULL after an error. */
    void *(*connect)(stack_tf_call *call, const stack_tf_value *config);
    /* After `release`. */
    void (*disconnect)(void *client);
};

/* NULL for a provider with no `rest`. */
static inline const struct stack_rest_hooks *stack__model_driver(const stack__model *model)
{
    return model->declared.rest ? model->declared.rest->driver : NULL;
}

#endif
