/* Changing one provider's entry in a module's .terraform.lock.hcl. */
#ifndef STACK_STACKCTL_PROVIDER_INSTALL_LOCK_FILE_H
#define STACK_STACKCTL_PROVIDER_INSTALL_LOCK_FILE_H

#include "stackctl/common/names.h"

#define LOCK_FILE ".terraform.lock.hcl"

typedef struct lock_change {
    const char *address; /* With its host. */
    const char *version;
    string_list hashes; /* The entry is to have these, and its others of this version, */
    string_list stale;  /* except for these. */
    bool may_add;       /* Whether a missing entry is written. */

    /* The result: the entry's constraints exclude the version, so it was removed. */
    bool dropped;
} lock_change;

/* The changed text, in which every other entry and every comment outside a dropped one stays. */
const char *lock_file_change(job_context *job, stack__text text, const char *origin,
                             lock_change *change);

/* Of an address's hosts, the default one of the program that keeps this file; all of them if the
 * file does not tell. `init -lockfile=readonly` refuses an entry under the other program's. */
bool lock_file_hosts(job_context *job, string_list *hosts, stack__text text, const char *origin,
                     const provider_address *address);

#endif
