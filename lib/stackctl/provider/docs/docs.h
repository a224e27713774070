/* A provider's reference pages, in the layout that the public registries show. */
#ifndef STACK_STACKCTL_PROVIDER_DOCS_DOCS_H
#define STACK_STACKCTL_PROVIDER_DOCS_DOCS_H

#include "stackctl/common/strings.h"

typedef struct stack__docs {
    const char *input;    /* An SDK provider's executable, or a schema as JSON. */
    const char *address;  /* Picks one provider of several; may be NULL. */
    const char *examples; /* A folder; may be NULL. */
    const char *output;
    bool check; /* Only find what would change. */

    /* Results: pages that were missing or different, and generated pages no longer wanted. */
    stack__strings changed, obsolete;
} stack__docs;

/* A page without the generator's mark is someone's own, and is never changed. */
bool stack__docs_generate(stack__job *job, stack__docs *docs);

#endif
