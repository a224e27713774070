/* Warnings about a config's file. What is served never depends on them. */
#ifndef STACK_STACKCTL_SERVE_CONFIG_CHECK_H
#define STACK_STACKCTL_SERVE_CONFIG_CHECK_H

#include "stackctl/serve/install_file.h"

/* Notes what a client of this release would ignore or refuse, by its path and with no value. */
void install_check_config(const job_context *log, const install_file *file);

#endif
