/* What the provider and registry commands share. */
#ifndef STACKCTL_COMMANDS_TOOLING_H
#define STACKCTL_COMMANDS_TOOLING_H

#include "cli/cli.h"
#include "tool/common/job.h"

typedef bool tooling_work(stack__job *job, const cli_args *args);

/* Runs `work` in a job of its own, reports its error, and returns the exit status. */
int run_job(const cli_args *args, tooling_work *work);

/* Every value of a repeated option or operand. */
stack__strings all_values(stack__job *job, const cli_args *args, const char *name);

/* To stdout, one to a line. */
void print_lines(const char *prefix, const stack__strings *lines);

#endif
