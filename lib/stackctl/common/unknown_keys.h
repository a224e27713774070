/* The keys of a config that this release does not know, in words. */
#ifndef STACK_STACKCTL_COMMON_UNKNOWN_KEYS_H
#define STACK_STACKCTL_COMMON_UNKNOWN_KEYS_H

#include "stackctl/common/strings.h"

#include <stack/stack.h>

enum {
    MAX_LISTED_KEYS = 100
};

/* Gives a line that is safe to print for each, with no value in it:
 *     unknown key gcp.regoin; the nearest known name is region
 * Past MAX_LISTED_KEYS, one more line counts the rest. `config` is what `json` gave,
 * or NULL if that has values of the wrong type. No secret of it stays in a path. */
bool list_unknown_keys(job_context *job, string_list *lines, stack__text json,
                       const stack_config *config);

#endif
