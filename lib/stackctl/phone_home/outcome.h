/* Whether a stream's last run bears a report out. */
#ifndef STACK_STACKCTL_PHONE_HOME_OUTCOME_H
#define STACK_STACKCTL_PHONE_HOME_OUTCOME_H

#include "stackctl/common/terraform/document.h"

/* Fails unless the run finished, covered the whole stack, and left it gone or in place as the
 * report says. */
bool stack__tf_check_outcome(stack__job *job, const stack__tf_document *document, bool is_delete);

#endif
