/* A report's payload from Terraform's outputs, state or apply stream. */
#ifndef STACK_STACKCTL_PHONE_HOME_PAYLOAD_H
#define STACK_STACKCTL_PHONE_HOME_PAYLOAD_H

#include "stackctl/common/strings.h"
#include "stackctl/common/terraform/document.h"

typedef struct payload_options {
    bool is_delete;
    string_list resources; /* Addresses, whose values join the outputs. */
    string_list revealed;  /* Paths at or under which sensitive values are sent. */
} payload_options;

/* Makes a JSON object, and notes the paths that it leaves out. Refuses a document that shows a
 * failed, unfinished or partial run. */
bool payload_build(job_context *job, stack__text *payload, const terraform_document *document,
                   const payload_options *options);

#endif
