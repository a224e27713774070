/* Results, on standard output. Each prints nothing, and is false, once memory has run out. */
#ifndef STACK_STACKCTL_CLI_OUTPUT_H
#define STACK_STACKCTL_CLI_OUTPUT_H

#include "stackctl/common/strings.h"

bool print_text(job_context *job, stack__text text);
void print_lines(job_context *job, const char *prefix, const string_list *lines);
/* Indents an array or object that is known to be valid. */
bool print_json(job_context *job, stack__text json);
stack__text indent_json(job_context *job, stack__text json);

/* Writes out what has been printed. If some of it is lost, that becomes the job's error, whatever
 * the command found: any other status would say that there is a result to read. */
bool flush_output(job_context *job);

#endif
