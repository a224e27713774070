#ifndef STACK_STACKCTL_COMMON_DATABASE_OPTIONS_H
#define STACK_STACKCTL_COMMON_DATABASE_OPTIONS_H

#include "stackctl/cli/cli.h"

/* Shared by `serve` and `reports`. */
extern const cli_option database_options[];

#endif
