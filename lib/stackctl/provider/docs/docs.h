/* A provider's reference pages, in the layout that the public registries show. */
#ifndef STACK_STACKCTL_PROVIDER_DOCS_DOCS_H
#define STACK_STACKCTL_PROVIDER_DOCS_DOCS_H

#include "stackctl/common/strings.h"

typedef struct docs_options {
    const char *input;    /* An SDK provider's executable, or a schema as JSON. */
    const char *address;  /* Picks one provider of several; may be NULL. */
    const char *examples; /* A folder; may be NULL. */
    const char *output;
    bool check; /* Only find what would change. */

    /* Results: pages that were missing or different, and generated pages no longer wanted. */
    string_list changed, obsolete;
} docs_options;

/* A page without the generator's mark is someone's own, and is never changed. */
bool docs_generate(job_context *job, docs_options *docs);

#endif
