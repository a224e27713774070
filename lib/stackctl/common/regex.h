/* Regular expressions for the names of files, by PCRE2. */
#ifndef STACK_STACKCTL_COMMON_REGEX_H
#define STACK_STACKCTL_COMMON_REGEX_H

#include "stackctl/common/job.h"

typedef struct regex regex;

/* It must match the whole of a text, in which "." stands for a line break too. The job's; NULL
 * after an error. */
const regex *regex_compile(job_context *job, const char *pattern);
/* Never backtracks, so no pattern takes long. Bytes that are not UTF-8 count as U+FFFD. False after
 * an error too. */
bool regex_matches(job_context *job, const regex *compiled, const char *text, size_t length);
/* Both steps, in memory that the job does not keep. */
bool regex_test(job_context *job, const char *pattern, const char *text);

#endif
