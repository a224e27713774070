/* Installs, as a folder of JSON files. An id is matched against what the files hold and never
 * becomes part of a path. Threads may share the folder. */
#ifndef STACK_STACKCTL_SERVE_INSTALLS_H
#define STACK_STACKCTL_SERVE_INSTALLS_H

#include "stackctl/serve/install_file.h"

typedef struct install_folder install_folder;

/* Notes how many configs there are, each *.json file that is of no use, and mistakes in the others.
 * The job and `folder` must outlast the result. */
install_folder *installs_open(job_context *job, const char *folder);
void installs_close(install_folder *installs);

/* The install id and the organisation, each if the configs name exactly one. */
install_ids installs_shared_ids(job_context *job, install_folder *installs);

/* Leaves `found->name` NULL if no file has the ids now, and sets `duplicate` to the name of a
 * second one that has, or NULL. Fails if none has them and some file cannot be read. */
bool installs_find(job_context *job, install_folder *installs, install_ids wanted,
                   install_file *found, const char **duplicate);

#endif
