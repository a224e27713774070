/* A report's payload from Terraform's outputs, state or apply stream. */
#ifndef STACK_TOOL_TFJSON_PAYLOAD_H
#define STACK_TOOL_TFJSON_PAYLOAD_H

#include "tool/tfjson/document.h"

/* Both lists end with NULL. */
typedef struct tf_payload_options {
    bool is_delete;
    const char *const *resources; /* Addresses, whose values join the outputs. */
    const char *const *revealed;  /* Paths at or under which sensitive values are sent. */
} tf_payload_options;

/* Appends a JSON object to `payload`, and the paths that it leaves out, with ", " between them, to
 * `withheld`. Refuses a document that shows a failed or unfinished run. */
bool tf_payload(stack__buffer *payload, stack__buffer *withheld, const tf_document *document,
                const tf_payload_options *options, stack__buffer *problem);

#endif
