/* What a plan or a stream will do, in one vocabulary for both. It holds no value. */
#ifndef STACK_STACKCTL_CHANGES_CHANGES_H
#define STACK_STACKCTL_CHANGES_CHANGES_H

#include "stackctl/common/document.h"
#include "stackctl/common/terraform/document.h"

typedef enum changes_section {
    CHANGES_RESOURCES,
    CHANGES_ACTIONS,
    CHANGES_DEFERRED,
    CHANGES_DRIFT,
    CHANGES_OUTPUTS,
    CHANGES_SECTION_COUNT
} changes_section;

/* Text that a change lacks is "". */
typedef struct change_row {
    const char *address; /* An output's is its name. */
    const char *action;
    const char *previous_address, *reason, *deposed_key;
    const char *trigger; /* The resource whose change invokes an action. */
    string_list replace_paths;
    bool importing, create_before_destroy, sensitive;
} change_row;

typedef struct change_summary {
    struct {
        change_row *items; /* Sorted by address. */
        size_t count;
    } sections[CHANGES_SECTION_COUNT];
    struct {
        int add, change, remove, move, import, forget, invoke;
    } counts;
    string_list notes;   /* Sentences on what the rows leave out. */
    const char *failure; /* If not NULL, why the rows cannot be relied on. */
} change_summary;

bool changes_read(job_context *job, change_summary *changes, const terraform_document *document);

bool changes_have_rows(const change_summary *changes);

/* A new reference, or NULL when memory runs out. */
json_t *changes_json(const change_summary *changes);

#endif
