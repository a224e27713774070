/* What a report was made from: a stack version, and a hash of each input. */
#ifndef STACK_REPORT_STAMP_H
#define STACK_REPORT_STAMP_H

#include "stack/report/inputs.h"

/* A zeroed struct has nothing to compare. */
typedef struct stack__stamp {
    bool has_version;
    char *version;    /* NULL for an install that had none yet. */
    char *install_id; /* Whose inputs they are, and the salt of their hashes. */
    bool is_from_config;
    struct stack__stamp_entry *entries; /* Sorted. */
    size_t count;
} stack__stamp;

/* How an input's present value compares with a stamp. */
typedef enum stack__stamp_match {
    STACK__STAMP_LACKS,
    STACK__STAMP_SAME,
    STACK__STAMP_DIFFERENT,
    /* It was last reported as "", which reads back as the app's default, whatever that is. */
    STACK__STAMP_EMPTIED
} stack__stamp_match;

/* Reads what stack_config_stamp wrote into a zeroed struct, which stays so after a failure. */
stack_status stack__stamp_parse(stack__stamp *stamp, const char *text, stack__failure *failure);

/* Forgets the inputs, and keeps the version. */
void stack__stamp_clear_inputs(stack__stamp *stamp);
/* Adds the inputs of an earlier report to a stamp that has no others but that report's. False when
 * memory runs out. */
bool stack__stamp_add_reported(stack__stamp *stamp, const char *install_id,
                               const stack__inputs *inputs);
/* Takes the new values of those inputs that the stamp has. */
void stack__stamp_follow(stack__stamp *stamp, const stack__inputs *inputs);

bool stack__stamp_has(const stack__stamp *stamp, stack__text name);
stack__stamp_match stack__stamp_compare(const stack__stamp *stamp, stack__text name,
                                        stack__text value);

void stack__stamp_free(stack__stamp *stamp);

#endif
