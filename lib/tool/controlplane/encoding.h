/* Text as editors and shells save it. */
#ifndef STACK_TOOL_CONTROLPLANE_ENCODING_H
#define STACK_TOOL_CONTROLPLANE_ENCODING_H

#include "base/buffer.h"

/* Drops a byte-order mark, and turns UTF-16 (what PowerShell's `>` writes) into UTF-8. Returns 0,
 * ENOMEM, or EILSEQ for UTF-16 that is cut off or ill-formed. */
int stack__recode_to_utf8(stack__buffer *text);

/* Why reading or recoding a file failed, from its errno value. */
const char *stack__read_problem(int problem);

#endif
