/* Where Terraform and OpenTofu keep a user's plugins and CLI config, and blocks for that config. */
#ifndef STACK_STACKCTL_PROVIDER_INSTALL_CLI_CONFIG_H
#define STACK_STACKCTL_PROVIDER_INSTALL_CLI_CONFIG_H

#include "stackctl/common/strings.h"

/* What the environment and the CLI configs of either program say. */
typedef struct cli_settings {
    string_list with_block;     /* The files that have a provider_installation block. */
    string_list hiding_default; /* Those of them that turn the default mirror's search off. */
    string_list caches;         /* Plugin caches. A relative one starts at a module's folder. */
    bool uses_data_mirror;      /* The default mirror is not the one in ~/.terraform.d. */
} cli_settings;

/* A file that cannot be read draws a warning. */
void cli_settings_read(job_context *job, cli_settings *settings);

/* A filesystem mirror that both programs search by themselves, and whose creation changes nothing
 * else for them. */
const char *default_mirror(job_context *job, const cli_settings *settings);

/* For messages: where this user should put a block. */
const char *cli_config_names(job_context *job, const cli_settings *settings);

/* `source` is a provider's address as modules write it, and `folder` is absolute. */
const char *cli_config_mirror(job_context *job, const char *source, const char *folder);
const char *cli_config_override(job_context *job, const char *source, const char *folder);

#endif
