/* The keys of a config that this release does not know, in words. */
#ifndef STACK_TOOL_FORMATS_UNKNOWN_KEYS_H
#define STACK_TOOL_FORMATS_UNKNOWN_KEYS_H

#include "tool/common/strings.h"

#include <stack/stack.h>

enum {
    STACK__MAX_LISTED_KEYS = 100
};

/* Gives a line that is safe to print for each, with no value in it:
 *     unknown key gcp.regoin; the nearest known name is region
 * Past STACK__MAX_LISTED_KEYS, one more line counts the rest. `json` is anything that
 * stack_config_parse reads, and may have values of the wrong type. */
bool stack__list_unknown_keys(stack__job *job, stack__strings *lines, stack__text json);

/* The same for JSON that gave `config`, without any of its secrets that a path holds. */
bool stack__list_unknown_keys_safely(stack__job *job, stack__strings *lines, stack__text json,
                                     const stack_config *config);

#endif
