/* A control plane that lasts for as long as one command runs against it. */
#ifndef STACK_STACKCTL_SERVE_CHILD_H
#define STACK_STACKCTL_SERVE_CHILD_H

#include "stackctl/serve/server.h"

/* Starts and stops the plane. Without a database it gets a temporary one, and without a token file
 * a new token. Sets `status` as a shell would, once it has come to starting the command. */
bool plane_run_command(job_context *job, control_plane *plane, const string_list *command,
                       int *status);

#endif
