/* The folder of example files that the pages show. */
#ifndef STACK_STACKCTL_PROVIDER_DOCS_EXAMPLES_H
#define STACK_STACKCTL_PROVIDER_DOCS_EXAMPLES_H

#include "stackctl/common/strings.h"

typedef struct stack__examples {
    stack__job *job;
    const char *root; /* May be NULL. */
    stack__name_set found;
} stack__examples;

/* The text of each file in `folder` whose name has this start and end: first the one with nothing
 * between them, then the others by name. */
stack__strings stack__examples_read(stack__examples *examples, const char *folder,
                                    const char *start, const char *end);

/* Whether a file is meant for a page; `top` is the folder under the root that it lies in. */
typedef bool stack__example_test(const char *top, const char *name);
/* Warns of each such file that has not been read. */
bool stack__examples_report_unread(stack__examples *examples, stack__example_test *is_example);

#endif
