/* Changing one provider's entry in a module's .terraform.lock.hcl. */
#ifndef STACK_STACKCTL_PROVIDER_INSTALL_LOCK_FILE_H
#define STACK_STACKCTL_PROVIDER_INSTALL_LOCK_FILE_H

#include "stackctl/common/names.h"

#define STACK__LOCK_FILE ".terraform.lock.hcl"

typedef struct stack__lock_change {
    const char *address; /* With its host. */
    const char *version;
    stack__strings hashes; /* The entry is to have these, and its others of this version, */
    stack__strings stale;  /* except for these. */
    bool may_add;          /* Whether a missing entry is written. */

    /* The result: the entry's constraints exclude the version, so it was removed. */
    bool dropped;
} stack__lock_change;

/* The changed text, in which every other entry and every comment outside a dropped one stays. */
const char *stack__lock_file_change(stack__job *job, stack__text text, const char *origin,
                                    stack__lock_change *change);

/* Of an address's hosts, the default one of the program that keeps this file; all of them if the
 * file does not tell. `init -lockfile=readonly` refuses an entry under the other program's. */
bool stack__lock_file_hosts(stack__job *job, stack__strings *hosts, stack__text text,
                            const char *origin, const stack__provider_address *address);

#endif
