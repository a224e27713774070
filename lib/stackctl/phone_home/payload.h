/* A report's payload from Terraform's outputs, state or apply stream. */
#ifndef STACK_STACKCTL_PHONE_HOME_PAYLOAD_H
#define STACK_STACKCTL_PHONE_HOME_PAYLOAD_H

#include "stackctl/common/strings.h"
#include "stackctl/common/terraform/document.h"

typedef struct stack__tf_payload_options {
    bool is_delete;
    stack__strings resources; /* Addresses, whose values join the outputs. */
    stack__strings revealed;  /* Paths at or under which sensitive values are sent. */
} stack__tf_payload_options;

/* Makes a JSON object, and notes the paths that it leaves out. Refuses a document that shows a
 * failed, unfinished or partial run. */
bool stack__tf_payload(stack__job *job, stack__text *payload, const stack__tf_document *document,
                       const stack__tf_payload_options *options);

#endif
