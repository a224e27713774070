/* Where Terraform and OpenTofu keep a user's plugins and CLI config, and blocks for that config. */
#ifndef STACK_TOOL_RELEASE_CLI_CONFIG_H
#define STACK_TOOL_RELEASE_CLI_CONFIG_H

#include "tool/common/job.h"

/* The filesystem mirror that both programs search by themselves. */
const char *stack__default_mirror(stack__job *job);

/* Whether a CLI config turns that search off. If so, it draws a warning. */
bool stack__default_mirror_is_hidden(stack__job *job);

/* For messages: "~/.terraformrc or ~/.tofurc", or what this system has in their place. */
const char *stack__cli_config_names(stack__job *job);

/* `source` is a provider's address as modules write it, and `folder` is absolute. */
const char *stack__cli_config_mirror(stack__job *job, const char *source, const char *folder);
const char *stack__cli_config_override(stack__job *job, const char *source, const char *folder);

#endif
