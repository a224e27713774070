/* The packages of one version of a provider, in a filesystem mirror or in Terraform's caches. */
#ifndef STACK_STACKCTL_PROVIDER_INSTALL_PACKAGES_H
#define STACK_STACKCTL_PROVIDER_INSTALL_PACKAGES_H

#include "stackctl/common/strings.h"

typedef struct stack__packages {
    stack__strings platforms; /* Each once, though it may be there both zipped and unpacked. */
    stack__strings hashes;    /* The "h1:" of each package. */
    bool has_unreadable;
} stack__packages;

/* Adds the unpacked and the zipped ones below `folder`, which is ROOT/HOST/NAMESPACE/TYPE and need
 * not exist. With `only`, just those platforms. One that cannot be read draws a warning. */
bool stack__packages_find(stack__job *job, stack__packages *found, const char *folder,
                          const char *version, const stack__strings *only);

#endif
