/* What the readers of a plan and of a stream share. */
#ifndef STACK_STACKCTL_CHANGES_ROWS_H
#define STACK_STACKCTL_CHANGES_ROWS_H

#include "stackctl/changes/changes.h"

/* The text of a string member, or "". */
const char *changes_member(job_context *job, stack__json object, const char *name);
bool changes_is_any(stack__json string, const char *const *words, size_t count);

change_row changes_new_row(const char *address);
/* Leaves out what Terraform itself does not call a change. */
void changes_add_row(job_context *job, change_summary *changes, changes_section section,
                     change_row change);
/* Sets the counts from the rows. */
void changes_count_rows(change_summary *changes);

/* Notes that `subject`, such as "The plan has a part", has a name that we do not know. */
void changes_note_unknown(job_context *job, change_summary *changes, const char *subject,
                          stack__json name);

/* The two readers. Their rows are not yet checked or sorted. */
bool changes_read_plan(job_context *job, change_summary *changes, stack__json plan);
bool changes_read_stream(job_context *job, change_summary *changes,
                         const terraform_document *document);

#endif
