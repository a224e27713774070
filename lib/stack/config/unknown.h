/* What a config remembers of the keys that the field table lacks, so that a review can see one
 * come, go or change. */
#ifndef STACK_CONFIG_UNKNOWN_H
#define STACK_CONFIG_UNKNOWN_H

#include "stack/config/config.h"

/* The member of a saved config that has them; docs/reference/formats.md gives its format. */
#define STACK__UNKNOWN_KEYS "unknown_keys"

enum {
    STACK__DIGEST_SIZE = 64 + 1
};

/* Whether `stack_config_to_json` may have written this config. */
bool stack__config_is_our_output(stack__json config);

/* Remembers the members of the object at `at` that its field lacks, but for one named `except`,
 * which may be NULL. */
stack_status stack__unknown_keep(stack_config *config, const stack__config_place *at,
                                 stack__json object, const char *except, stack__failure *failure);
/* Remembers what stack__unknown_write wrote, which may be absent. */
stack_status stack__unknown_load(stack_config *config, stack__json saved, stack__failure *failure);
/* Call it once all are in. Of equal paths the last one stays, as with known keys. */
void stack__unknown_sort(stack_config *config);

/* False if memory runs out. */
bool stack__unknown_digest(char digest[STACK__DIGEST_SIZE], const stack__unknown_key *key);
/* Emits the member, if there is any such key. */
void stack__unknown_write(stack__buffer *out, const stack_config *config);

#endif
