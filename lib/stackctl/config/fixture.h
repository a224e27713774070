/* A config as a file for the local control plane, with nothing secret in it. */
#ifndef STACK_STACKCTL_CONFIG_FIXTURE_H
#define STACK_STACKCTL_CONFIG_FIXTURE_H

#include "stackctl/common/strings.h"

#include <stack/stack.h>

typedef struct stack__fixture {
    const stack_config *config;
    stack__text source;         /* The JSON that it was read from. */
    stack__strings kept_inputs; /* Not secret, in a config that does not say which ones are. */
} stack__fixture;

/* Gives JSON on one line, and notes what it has replaced or left out. */
bool stack__fixture_write(stack__job *job, stack__text *json, const stack__fixture *fixture);

#endif
