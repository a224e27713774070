/* What the readers of a plan and of a stream share. */
#ifndef STACK_STACKCTL_CHANGES_ROWS_H
#define STACK_STACKCTL_CHANGES_ROWS_H

#include "stackctl/changes/changes.h"

/* The text of a string member, or "". */
const char *stack__tf_member(stack__job *job, stack__json object, const char *name);
bool stack__tf_is_any(stack__json string, const char *const *words, size_t count);

stack__tf_change stack__tf_new_row(const char *address);
/* Leaves out what Terraform itself does not call a change. */
void stack__tf_add_row(stack__job *job, stack__tf_changes *changes, stack__tf_section section,
                       stack__tf_change change);
/* Sets the counts from the rows. */
void stack__tf_count_rows(stack__tf_changes *changes);

/* Notes that `subject`, such as "The plan has a part", has a name that we do not know. */
void stack__tf_note_unknown(stack__job *job, stack__tf_changes *changes, const char *subject,
                            stack__json name);

/* The two readers. Their rows are not yet checked or sorted. */
bool stack__tf_read_plan(stack__job *job, stack__tf_changes *changes, stack__json plan);
bool stack__tf_read_stream(stack__job *job, stack__tf_changes *changes,
                           const stack__tf_document *document);

#endif
