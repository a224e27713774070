/* Results, on standard output. Each prints nothing, and is false, once memory has run out. */
#ifndef STACKCTL_CLI_OUTPUT_H
#define STACKCTL_CLI_OUTPUT_H

#include "tool/common/job.h"

bool print_text(stack__job *job, stack__text text);
/* Indents an array or object that is known to be valid. */
bool print_json(stack__job *job, stack__text json);
stack__text indent_json(stack__job *job, stack__text json);

/* Writes out what has been printed. If some of it is lost, that becomes the job's error, whatever
 * the command found: any other status would say that there is a result to read. */
bool flush_output(stack__job *job);

#endif
