/* Finding a config in the output of `terraform show -json`. */
#ifndef STACK_STACKCTL_COMMON_REVIEW_STATE_H
#define STACK_STACKCTL_COMMON_REVIEW_STATE_H

#include "stackctl/common/review/side.h"

/* Gives each side that is a state the config of one of its stack_config data sources: the one at
 * `address`, or one for `install_id`, or else for the other side's install. Both may be NULL. The
 * data sources that are left to choose from must agree. A side may still be empty. */
bool state_choose(job_context *job, review_side sides[2], const char *address,
                  const char *install_id);

typedef struct config_list {
    stack_config **items;
    size_t count;
} config_list;

/* Every config in a state. The caller frees each. */
config_list state_read_configs(job_context *job, stack__json state);

#endif
