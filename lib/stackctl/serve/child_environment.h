/* The environment in which a command reaches this control plane, and no other. */
#ifndef STACK_STACKCTL_SERVE_CHILD_ENVIRONMENT_H
#define STACK_STACKCTL_SERVE_CHILD_ENVIRONMENT_H

#include "stackctl/serve/server.h"

/* Every NAME=value, then NULL, for a plane that has started. `ca_file` may be NULL. */
const char *const *plane_variables(job_context *job, const control_plane *plane,
                                   const char *ca_file);

#endif
