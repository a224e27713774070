#ifndef SCRIPT_LAUNCH_H
#define SCRIPT_LAUNCH_H

#include "process.h"

#include <sys/types.h>

/* Starts the program with the given stdout (-1 for /dev/null) and stderr, and no other inherited
 * descriptor or signal setting. Returns 0 or an errno value. */
int launch(pid_t *pid, const struct process_request *request, int out_fd, int err_fd);

#endif
