/* Installs, as a folder of JSON files. An id is matched against what the files hold and never
 * becomes part of a path. Threads may share the folder. */
#ifndef STACK_STACKCTL_SERVE_INSTALLS_H
#define STACK_STACKCTL_SERVE_INSTALLS_H

#include "stackctl/serve/install_file.h"

typedef struct stack__installs stack__installs;

/* Notes how many configs there are, each *.json file that is of no use, and mistakes in the others.
 * The job and `folder` must outlast the result. */
stack__installs *stack__installs_open(stack__job *job, const char *folder);
void stack__installs_close(stack__installs *installs);

/* The install id and the organisation, each if the configs name exactly one. */
stack__install_ids stack__installs_shared_ids(stack__job *job, stack__installs *installs);

/* Leaves `found->name` NULL if no file has the ids now, and sets `twin` to the name of a second one
 * that has, or NULL. Fails if none has them and some file cannot be read. */
bool stack__installs_find(stack__job *job, stack__installs *installs, stack__install_ids wanted,
                          stack__install_file *found, const char **twin);

#endif
