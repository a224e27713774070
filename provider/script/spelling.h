/* Finds a secret in what a command printed, however JSON or a URL spells it. */
#ifndef SCRIPT_SPELLING_H
#define SCRIPT_SPELLING_H

#include "util/base/text.h"

/* The first place in `text`, at or after the offset `from`, that holds `wanted`: as it is, with the
 * escapes of JSON strings nested to any depth, or percent-encoded. Its `data` is NULL if there is
 * none. `wanted` is not empty. */
stack__text spelling_find(stack__text text, size_t from, stack__text wanted);

/* Whether `result` gives the secret away, and does not merely match it by chance. White space
 * around the secret does not count.
 *
 *   6 bytes or more    anywhere
 *   4 or 5 bytes       where no letter or digit adjoins it
 *   1 to 3 bytes       as the whole result
 *
 * A secret of several lines counts where all of them are found, in any order, and also where one
 * is found that has 16 bytes or more and no space, as in the body of a key. */
bool spelling_reveals(stack__text result, stack__text secret);

#endif
