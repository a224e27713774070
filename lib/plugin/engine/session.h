/* What lasts from call to call on one connection: the provider's configuration and data. */
#ifndef STACK_PLUGIN_ENGINE_SESSION_H
#define STACK_PLUGIN_ENGINE_SESSION_H

#include "plugin/model/model.h"

#include <stdatomic.h>

/* It never changes once published, and lasts as long as the session. */
typedef struct stack__configuration {
    struct stack__configuration *previous;
    stack__arena arena; /* Taken over from the call that made `config`. */
    const stack_tf_value *config;
    const char *unknown_path; /* Of the first unknown setting, or NULL. */
    void *data;
    void *client; /* The REST driver's. */
} stack__configuration;

typedef struct stack__session {
    const stack__model *model;
    _Atomic(stack__configuration *) configuration;
} stack__session;

stack__session *stack__session_new(const stack__model *model);
/* Its calls must have ended. */
void stack__session_free(stack__session *session);

#endif
