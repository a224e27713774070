/* Putting a built provider where Terraform and OpenTofu find it. */
#ifndef STACK_STACKCTL_PROVIDER_INSTALL_INSTALL_H
#define STACK_STACKCTL_PROVIDER_INSTALL_INSTALL_H

#include "stackctl/common/strings.h"

typedef struct provider_install {
    string_list executables; /* Each "PATH" or "OS_ARCH=PATH". */
    const char *address;     /* NULL to ask the executable. */
    const char *version;     /* Likewise. */
    const char *mirror;      /* NULL for the folder that both programs search by default. */
    string_list modules;     /* Folders whose lock file is to accept these builds. */
    bool may_replace_cached; /* Go on though a plugin cache holds another build. */

    /* Results: what the CLI config needs for `mirror`, or NULL; and where to put that. */
    const char *cli_config, *cli_config_place;
} provider_install;

/* Says in notes which files it has written. */
bool install_provider(job_context *job, provider_install *install);

/* The CLI config that runs the executable where it is. Writes nothing. */
const char *install_dev_overrides(job_context *job, const provider_install *install);

#endif
