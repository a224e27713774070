/* What a plan or a stream will do, in one vocabulary for both. No value is ever read. */
#ifndef STACK_TOOL_TFJSON_CHANGES_H
#define STACK_TOOL_TFJSON_CHANGES_H

#include "tool/tfjson/document.h"

typedef enum tf_section {
    TF_RESOURCES,
    TF_DRIFT,
    TF_OUTPUT_CHANGES,
    TF_SECTION_COUNT
} tf_section;

/* Text that a change lacks is "". */
typedef struct tf_change {
    struct tf_change *next;
    const char *address; /* An output's is its name. */
    const char *action;
    const char *previous_address, *reason, *deposed_key;
    const char **replace_paths; /* Ends with NULL. */
    bool importing, create_before_destroy, sensitive;
} tf_change;

typedef struct tf_changes {
    stack__arena arena;
    tf_change *first[TF_SECTION_COUNT]; /* Each list is sorted by address. */
    struct {
        size_t add, change, remove, move, import, forget;
    } counts;
    bool errored; /* The run failed, so there may be more than is listed. */
} tf_changes;

/* When it succeeds with `errored` set, `problem` says why. Free `changes->arena` either way. */
bool tf_changes_read(tf_changes *changes, const tf_document *document, stack__buffer *problem);

void tf_changes_write_json(stack__buffer *out, const tf_changes *changes);

#endif
