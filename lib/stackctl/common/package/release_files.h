/* The names of the files that make up a provider's release. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_RELEASE_FILES_H
#define STACK_STACKCTL_COMMON_PACKAGE_RELEASE_FILES_H

#include "stackctl/common/job.h"

/* What follows "terraform-provider-TYPE_VERSION_" in a release's file names. */
#define RELEASE_MANIFEST "manifest.json"
#define RELEASE_SUMS "SHA256SUMS"
#define RELEASE_SIGNATURE "SHA256SUMS.sig"
#define RELEASE_KEY "signing-key.asc"

/* "terraform-provider-TYPE_VERSION_`suffix`". */
const char *release_file(job_context *job, const char *type, const char *version,
                         const char *suffix);

#endif
