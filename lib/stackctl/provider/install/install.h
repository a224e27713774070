/* Putting a built provider where Terraform and OpenTofu find it. */
#ifndef STACK_STACKCTL_PROVIDER_INSTALL_INSTALL_H
#define STACK_STACKCTL_PROVIDER_INSTALL_INSTALL_H

#include "stackctl/common/strings.h"

typedef struct stack__install {
    stack__strings executables; /* Each "PATH" or "OS_ARCH=PATH". */
    const char *address;        /* NULL to ask the executable. */
    const char *version;        /* Likewise. */
    const char *mirror;         /* NULL for the folder that both programs search by default. */
    stack__strings modules;     /* Folders whose lock file is to accept these builds. */
    bool may_replace_cached;    /* Go on though a plugin cache holds another build. */

    /* Results: what the CLI config needs for `mirror`, or NULL; and where to put that. */
    const char *cli_config, *cli_config_place;
} stack__install;

/* Says in notes which files it has written. */
bool stack__install_provider(stack__job *job, stack__install *install);

/* The CLI config that runs the executable where it is. Writes nothing. */
const char *stack__install_dev_overrides(stack__job *job, const stack__install *install);

#endif
