/* The environment in which a command reaches this control plane, and no other. */
#ifndef STACK_TOOL_CONTROLPLANE_VARIABLES_H
#define STACK_TOOL_CONTROLPLANE_VARIABLES_H

#include "tool/controlplane/plane.h"

/* Every NAME=value, then NULL, for a plane that has started. `ca_file` may be NULL. */
const char *const *stack__plane_variables(stack__job *job, const stack__plane *plane,
                                          const char *ca_file);

#endif
