/* What the hosted control plane checks a report's outputs against: the install's cloud. Each reason
 * quotes the install's file, and of the report only a key. */
#ifndef STACK_STACKCTL_SERVE_CLOUD_H
#define STACK_STACKCTL_SERVE_CLOUD_H

#include "stackctl/serve/install_file.h"

/* Why the report is refused, or NULL. With `required`, the report must name its account, and on GCP
 * its service accounts must be in the install's project. */
const char *cloud_account_error(job_context *job, const install_file *install, stack__json body,
                                bool required);

/* Why the step that follows the answer fails, or NULL. */
const char *cloud_outputs_error(job_context *job, const install_file *install, stack__json body);

#endif
