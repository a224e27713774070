/* Whether a stream's last run bears a report out. */
#ifndef STACK_STACKCTL_PHONE_HOME_OUTCOME_H
#define STACK_STACKCTL_PHONE_HOME_OUTCOME_H

#include "stackctl/common/terraform/document.h"

/* Fails unless the run finished, covered the whole stack, and left it gone or in place as the
 * report says. */
bool outcome_check(job_context *job, const terraform_document *document, bool is_delete);

#endif
