/* The folder of example files that the pages show. */
#ifndef STACK_STACKCTL_PROVIDER_DOCS_EXAMPLES_H
#define STACK_STACKCTL_PROVIDER_DOCS_EXAMPLES_H

#include "stackctl/common/strings.h"

typedef struct example_set {
    job_context *job;
    const char *root; /* May be NULL. */
    name_set found;
} example_set;

/* The text of each file in `folder` whose name has this start and end: first the one with nothing
 * between them, then the others by name. */
string_list examples_read(example_set *examples, const char *folder, const char *start,
                          const char *end);

/* Whether a file is meant for a page; `top` is the folder under the root that it lies in. */
typedef bool example_test(const char *top, const char *name);
/* Warns of each such file that has not been read. */
bool examples_report_unread(example_set *examples, example_test *is_example);

#endif
