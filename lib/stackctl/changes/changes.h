/* What a plan or a stream will do, in one vocabulary for both. No value is ever read. */
#ifndef STACK_STACKCTL_CHANGES_CHANGES_H
#define STACK_STACKCTL_CHANGES_CHANGES_H

#include "stackctl/common/document.h"
#include "stackctl/common/terraform/document.h"

typedef enum stack__tf_section {
    STACK__TF_RESOURCES,
    STACK__TF_ACTIONS,
    STACK__TF_DEFERRED,
    STACK__TF_DRIFT,
    STACK__TF_OUTPUT_CHANGES,
    STACK__TF_SECTION_COUNT
} stack__tf_section;

/* Text that a change lacks is "". */
typedef struct stack__tf_change {
    const char *address; /* An output's is its name. */
    const char *action;
    const char *previous_address, *reason, *deposed_key;
    const char *trigger; /* The resource whose change invokes an action. */
    stack__strings replace_paths;
    bool importing, create_before_destroy, sensitive;
} stack__tf_change;

typedef struct stack__tf_changes {
    struct {
        stack__tf_change *items; /* Sorted by address. */
        size_t count;
    } sections[STACK__TF_SECTION_COUNT];
    struct {
        int add, change, remove, move, import, forget, invoke;
    } counts;
    stack__strings notes; /* Sentences on what the rows leave out. */
    const char *failure;  /* If not NULL, why the rows cannot be relied on. */
} stack__tf_changes;

bool stack__tf_changes_read(stack__job *job, stack__tf_changes *changes,
                            const stack__tf_document *document);

bool stack__tf_has_rows(const stack__tf_changes *changes);

/* A new reference, or NULL when memory runs out. */
json_t *stack__tf_changes_json(const stack__tf_changes *changes);

#endif
