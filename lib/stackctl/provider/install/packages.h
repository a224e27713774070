/* The packages of one version of a provider, in a filesystem mirror or in Terraform's caches. */
#ifndef STACK_STACKCTL_PROVIDER_INSTALL_PACKAGES_H
#define STACK_STACKCTL_PROVIDER_INSTALL_PACKAGES_H

#include "stackctl/common/strings.h"

typedef struct package_list {
    string_list platforms; /* Each once, though it may be there both zipped and unpacked. */
    string_list hashes;    /* The "h1:" of each package. */
    bool has_unreadable;
} package_list;

/* Adds the unpacked and the zipped ones below `folder`, which is ROOT/HOST/NAMESPACE/TYPE and need
 * not exist. With `only`, just those platforms. One that cannot be read draws a warning. */
bool packages_find(job_context *job, package_list *found, const char *folder, const char *version,
                   const string_list *only);

#endif
