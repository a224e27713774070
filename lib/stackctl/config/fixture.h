/* A config as a file for the local control plane, with nothing secret in it. */
#ifndef STACK_STACKCTL_CONFIG_FIXTURE_H
#define STACK_STACKCTL_CONFIG_FIXTURE_H

#include "stackctl/common/strings.h"

#include <stack/stack.h>

typedef struct fixture_options {
    const stack_config *config;
    stack__text source;      /* The JSON that it was read from. */
    string_list kept_inputs; /* Not secret, in a config that does not say which ones are. */
} fixture_options;

/* Gives JSON on one line, and notes what it has replaced or left out. */
bool fixture_write(job_context *job, stack__text *json, const fixture_options *fixture);

#endif
